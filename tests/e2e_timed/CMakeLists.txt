warpgrade_tests(e2e_timed LABEL e2e DEPENDS warpgrade_test_support)
