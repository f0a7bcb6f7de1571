warpgrade_tests(base DEPENDS warpgrade_store)
