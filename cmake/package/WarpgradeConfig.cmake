# find_package(Warpgrade) gives Warpgrade::wb, the library behind wb.h, and Warpgrade::grade.
if(TARGET Warpgrade::wb)
  return()
endif()

get_filename_component(_warpgrade_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)

add_library(Warpgrade::wb STATIC IMPORTED)
set_target_properties(Warpgrade::wb PROPERTIES
  IMPORTED_LOCATION "${_warpgrade_prefix}/lib/warpgrade/libwb.a"
  IMPORTED_LINK_INTERFACE_LANGUAGES CXX
  INTERFACE_INCLUDE_DIRECTORIES "${_warpgrade_prefix}/share/warpgrade/wb")

add_executable(Warpgrade::grade IMPORTED)
set_target_properties(Warpgrade::grade PROPERTIES IMPORTED_LOCATION "${_warpgrade_prefix}/bin/grade")

unset(_warpgrade_prefix)
