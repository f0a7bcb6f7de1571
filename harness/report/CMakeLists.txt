warpgrade_module(report DEPENDS warpgrade_result warpgrade_intake)
warpgrade_share(page report)
