warpgrade_tests(formats DEPENDS warpgrade_compare)
target_include_directories(formats_tests PRIVATE ${PROJECT_SOURCE_DIR})
