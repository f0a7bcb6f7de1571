file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(warpgrade_supervisor ${sources})
warpgrade_common_settings(warpgrade_supervisor)
set_target_properties(warpgrade_supervisor PROPERTIES
  OUTPUT_NAME supervisor RUNTIME_OUTPUT_DIRECTORY ${WARPGRADE_LIB_DIR})
target_compile_options(warpgrade_supervisor PRIVATE $<$<CONFIG:Release>:-O1>)
# It starts once for every compile step and case, and loading libraries would double that cost.
target_link_options(warpgrade_supervisor PRIVATE $<$<CONFIG:Release>:-static>)
install(TARGETS warpgrade_supervisor DESTINATION lib/warpgrade)
