warpgrade_tests(sandbox DEPENDS warpgrade_sandbox)

add_executable(sandbox_subject subject/subject.cpp)
warpgrade_common_settings(sandbox_subject)
target_link_libraries(sandbox_subject PRIVATE Threads::Threads)
# It must show the kernel's behaviour, not a sanitizer's.
target_compile_options(sandbox_subject PRIVATE -O0 -fno-sanitize=all)
target_link_options(sandbox_subject PRIVATE -fno-sanitize=all)

add_dependencies(sandbox_tests sandbox_subject)
target_compile_definitions(sandbox_tests PRIVATE
  SUBJECT="$<TARGET_FILE:sandbox_subject>" COMPILER="${CMAKE_CXX_COMPILER}")
