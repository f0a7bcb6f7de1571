warpgrade_module(vgpu_ir DEPENDS fmt::fmt)
