warpgrade_module(speed DEPENDS warpgrade_base warpgrade_model ${CMAKE_DL_LIBS})
warpgrade_share(share speed)

add_library(warpgrade_probe MODULE probe/probe.cpp)
warpgrade_common_settings(warpgrade_probe)
target_link_libraries(warpgrade_probe PRIVATE warpgrade_channel ${CMAKE_DL_LIBS})
# Bound to its own functions, so that a program cannot replace them with ones of the same name.
target_link_options(warpgrade_probe PRIVATE LINKER:-Bsymbolic LINKER:--exclude-libs,ALL)
set_target_properties(warpgrade_probe PROPERTIES
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${WARPGRADE_LIB_DIR})
add_dependencies(warpgrade_speed warpgrade_probe)
install(TARGETS warpgrade_probe DESTINATION lib/warpgrade)
