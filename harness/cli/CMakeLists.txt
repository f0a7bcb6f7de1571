# An executable and not a library, so that the linker keeps each command's Registration.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(grade ${sources})
warpgrade_common_settings(grade)
set_source_files_properties(parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(grade PRIVATE -O0)
set_target_properties(grade PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(grade PRIVATE warpgrade_author warpgrade_batch warpgrade_run warpgrade_score warpgrade_intake warpgrade_report
  warpgrade_similarity warpgrade_term CLI11::CLI11 spdlog::spdlog)
# Stored evidence is keyed by it.
target_link_options(grade PRIVATE LINKER:--build-id)
install(TARGETS grade)
warpgrade_share(explanations explanations)
