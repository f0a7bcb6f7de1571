find_package(LibArchive REQUIRED)
find_package(pugixml REQUIRED)

warpgrade_module(report DEPENDS warpgrade_model warpgrade_formats warpgrade_store)
target_link_libraries(warpgrade_report PRIVATE LibArchive::LibArchive pugixml::pugixml)
warpgrade_share(page report)
