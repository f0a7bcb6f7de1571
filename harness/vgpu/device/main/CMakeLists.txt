add_executable(warpgrade_device main.cpp)
warpgrade_common_settings(warpgrade_device)
target_link_libraries(warpgrade_device PRIVATE warpgrade_vgpu_server)
target_link_options(warpgrade_device PRIVATE LINKER:--as-needed)
set_target_properties(warpgrade_device PROPERTIES
  OUTPUT_NAME device RUNTIME_OUTPUT_DIRECTORY ${WARPGRADE_LIB_DIR})
install(TARGETS warpgrade_device RUNTIME DESTINATION lib/warpgrade)
