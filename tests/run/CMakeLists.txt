warpgrade_tests(run DEPENDS warpgrade_run)
