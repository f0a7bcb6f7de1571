warpgrade_module(compile
  DEPENDS warpgrade_base warpgrade_sandbox warpgrade_vgpu_ir ${CMAKE_DL_LIBS})
warpgrade_share(compat compat)
