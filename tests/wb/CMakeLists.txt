# One program for each dialect, built as courses build them: old C++, and nothing but -lwb.
foreach(dialect libwb single_header gputk)
  add_executable(wb_${dialect}_program programs/${dialect}.cpp)
  set_target_properties(wb_${dialect}_program PROPERTIES CXX_STANDARD 11 EXPORT_COMPILE_COMMANDS OFF
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/wb-programs OUTPUT_NAME ${dialect})
  target_compile_options(wb_${dialect}_program PRIVATE -O0 -Wall -Wextra -Werror)
  target_link_libraries(wb_${dialect}_program PRIVATE wb_static)
  list(APPEND programs wb_${dialect}_program)
endforeach()

warpgrade_tests(wb DEPENDS wb_shared warpgrade_base nlohmann_json::nlohmann_json)
add_dependencies(wb_tests ${programs})
