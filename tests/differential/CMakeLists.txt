warpgrade_tests(differential LABEL e2e DEPENDS warpgrade_test_support)
target_compile_definitions(differential_tests PRIVATE WARPGRADE_CXX="${CMAKE_CXX_COMPILER}")
