warpgrade_add_subdirectories(.)
