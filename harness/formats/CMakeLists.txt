warpgrade_module(formats HOT DEPENDS warpgrade_base)
