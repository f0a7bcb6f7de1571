warpgrade_share(../include cuda)

find_path(DW_INCLUDE_DIR elfutils/libdw.h REQUIRED)
find_library(DW_LIBRARY dw REQUIRED)
find_library(ELF_LIBRARY elf REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp ../libraries/api/*.cpp)
add_library(warpgrade_vgpu SHARED ${sources})
warpgrade_common_settings(warpgrade_vgpu)
target_compile_options(warpgrade_vgpu PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(warpgrade_vgpu PRIVATE warpgrade_vgpu_protocol Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(warpgrade_vgpu SYSTEM PRIVATE ${DW_INCLUDE_DIR})
target_link_libraries(warpgrade_vgpu PRIVATE ${DW_LIBRARY} ${ELF_LIBRARY})
target_link_options(warpgrade_vgpu PRIVATE LINKER:--as-needed
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(warpgrade_vgpu PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${WARPGRADE_LIB_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS warpgrade_vgpu LIBRARY DESTINATION lib/warpgrade)
