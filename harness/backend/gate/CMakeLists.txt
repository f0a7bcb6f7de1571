# Linked into students' programs. Each file is a member of its own, so that a program takes one.
add_library(warpgrade_gate STATIC cuda.cpp opencl.cpp)
warpgrade_common_settings(warpgrade_gate)
target_compile_options(warpgrade_gate PRIVATE -fno-sanitize=all)
set_target_properties(warpgrade_gate PROPERTIES
  UNITY_BUILD OFF ARCHIVE_OUTPUT_DIRECTORY ${WARPGRADE_LIB_DIR})
add_dependencies(warpgrade_backend warpgrade_gate)
install(TARGETS warpgrade_gate DESTINATION lib/warpgrade)
