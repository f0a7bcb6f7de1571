warpgrade_tests(ising_sweep DEPENDS warpgrade_lab)
target_include_directories(ising_sweep_tests PRIVATE
  ${PROJECT_SOURCE_DIR}/labs ${PROJECT_SOURCE_DIR}/harness/lab/kit)
# Two billion spin updates.
target_compile_options(ising_sweep_tests PRIVATE -O2 -fno-sanitize=all)
