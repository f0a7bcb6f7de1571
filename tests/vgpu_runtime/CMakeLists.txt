warpgrade_tests(vgpu_runtime DEPENDS warpgrade_vgpu_server)
# The runtime library exports only CUDA's names, so the part under test is compiled in.
target_sources(vgpu_runtime_tests PRIVATE ${PROJECT_SOURCE_DIR}/harness/vgpu/client/line_table.cpp)
target_include_directories(vgpu_runtime_tests PRIVATE ${PROJECT_SOURCE_DIR}/fuzz)
