warpgrade_tests(batch DEPENDS warpgrade_batch)
