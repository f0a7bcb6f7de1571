warpgrade_module(compile DEPENDS warpgrade_source warpgrade_sandbox warpgrade_store ${CMAKE_DL_LIBS})
warpgrade_share(compat compat)
warpgrade_share(cmake cmake)
