warpgrade_tests(model DEPENDS warpgrade_model)
