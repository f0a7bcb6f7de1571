warpgrade_module(vgpu_protocol DEPENDS warpgrade_channel)
target_include_directories(warpgrade_vgpu_protocol SYSTEM PUBLIC ../include)
