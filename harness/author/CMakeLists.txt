find_package(LibArchive REQUIRED)

warpgrade_module(author DEPENDS warpgrade_run warpgrade_score warpgrade_intake yaml-cpp::yaml-cpp)
target_link_libraries(warpgrade_author PRIVATE LibArchive::LibArchive nlohmann_json::nlohmann_json)
warpgrade_share(new-lab new-lab)
warpgrade_share(student-kit student-kit)
