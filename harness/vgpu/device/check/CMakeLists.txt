warpgrade_module(vgpu_check HOT DEPENDS warpgrade_vgpu_core warpgrade_vgpu_ptx warpgrade_base)
# Lane loops combine tests with & and |, since a branch would keep them from being vectorised.
target_compile_options(warpgrade_vgpu_check PRIVATE
  $<$<CXX_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical -Wno-bitwise-conditional-parentheses>)
