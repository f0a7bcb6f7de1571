warpgrade_module(vgpu_ptx HOT DEPENDS fmt::fmt)
