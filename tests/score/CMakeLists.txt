warpgrade_tests(score DEPENDS warpgrade_score)
