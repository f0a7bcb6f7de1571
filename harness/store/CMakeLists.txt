warpgrade_module(store DEPENDS warpgrade_base)
