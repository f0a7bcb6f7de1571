find_package(LibArchive REQUIRED)
find_package(LibXml2 REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

warpgrade_module(intake DEPENDS warpgrade_base warpgrade_source yaml-cpp::yaml-cpp)
target_include_directories(warpgrade_intake SYSTEM PRIVATE ${UTF8PROC_INCLUDE_DIR})
target_link_libraries(warpgrade_intake
  PRIVATE LibArchive::LibArchive LibXml2::LibXml2 nlohmann_json::nlohmann_json ${UTF8PROC_LIBRARY})
