# The library exports only CUDA's names, so the parts under test are compiled in.
warpgrade_tests(vgpu_runtime DEPENDS warpgrade_vgpu_engine)
foreach(part line_table returned timeline)
  target_sources(vgpu_runtime_tests PRIVATE ${PROJECT_SOURCE_DIR}/harness/vgpu/client/${part}.cpp)
endforeach()
