# fuzz/run configures a build of its own for these, with clang and every module instrumented.
function(warpgrade_fuzzer name)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE ${ARGN})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endfunction()

warpgrade_fuzzer(data_file warpgrade_compare)
warpgrade_fuzzer(channel warpgrade_channel warpgrade_formats)
warpgrade_fuzzer(protocol warpgrade_vgpu_server)
warpgrade_fuzzer(ptx warpgrade_vgpu_engine warpgrade_base)
