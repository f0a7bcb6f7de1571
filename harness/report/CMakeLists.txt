warpgrade_module(report DEPENDS warpgrade_model warpgrade_intake)
warpgrade_share(page report)
