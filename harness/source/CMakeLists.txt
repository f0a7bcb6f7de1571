warpgrade_module(source DEPENDS warpgrade_base)
