warpgrade_tests(e2e_class LABEL e2e DEPENDS warpgrade_test_support warpgrade_model
  yaml-cpp::yaml-cpp)
