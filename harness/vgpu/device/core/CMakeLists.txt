warpgrade_module(vgpu_core HOT DEPENDS fmt::fmt)
# Register rows and device memory are viewed as whatever type an instruction names.
target_compile_options(warpgrade_vgpu_core PUBLIC -fno-strict-aliasing)
# WARPGRADE_INDEPENDENT_LANES only permits vector code, where clang takes it for a demand.
target_compile_options(warpgrade_vgpu_core PUBLIC $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
