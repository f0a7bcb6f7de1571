warpgrade_tests(e2e_install LABEL e2e DEPENDS warpgrade_test_support)
add_dependencies(e2e_install_tests product)
target_compile_definitions(e2e_install_tests PRIVATE
  CMAKE="${CMAKE_COMMAND}" GENERATOR="${CMAKE_GENERATOR}" COMPILER="${CMAKE_CXX_COMPILER}")
