warpgrade_module(backend FOLDERS virtual nvidia opencl
  DEPENDS warpgrade_vgpu_compiler warpgrade_channel warpgrade_formats warpgrade_speed warpgrade_lab
    spdlog::spdlog)
add_subdirectory(nvidia/speed)
add_subdirectory(gate)
