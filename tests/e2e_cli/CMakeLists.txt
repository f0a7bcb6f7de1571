warpgrade_tests(e2e_cli LABEL e2e DEPENDS warpgrade_test_support)
