warpgrade_tests(judge DEPENDS warpgrade_judge)
