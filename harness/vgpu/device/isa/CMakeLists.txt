warpgrade_module(vgpu_isa HOT DEPENDS warpgrade_vgpu_core warpgrade_vgpu_ptx ${CMAKE_DL_LIBS})
# Each operation rounds exactly as its instruction says; errno and traps would bar vector code.
target_compile_options(warpgrade_vgpu_isa PRIVATE
  -ffp-contract=off -fno-math-errno -fno-trapping-math)
# Lane loops combine tests with & and |, since a branch would keep them from being vectorised.
target_compile_options(warpgrade_vgpu_isa PRIVATE
  $<$<CXX_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical -Wno-bitwise-conditional-parentheses>)
