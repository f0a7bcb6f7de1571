warpgrade_module(compare HOT DEPENDS warpgrade_formats)
