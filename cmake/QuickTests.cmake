# Reading GoogleTest's headers is half of the time that a test program takes to compile, and the
# default linker is the slowest. So the test programs share one precompiled header and a quick linker.

include(CheckLinkerFlag)

function(warpgrade_link_quickly)
  foreach(linker lld gold)
    check_linker_flag(CXX -fuse-ld=${linker} WARPGRADE_HAS_${linker})
    if(WARPGRADE_HAS_${linker} AND NOT CMAKE_EXE_LINKER_FLAGS MATCHES "-fuse-ld")
      set_property(TARGET ${ARGV} APPEND PROPERTY LINK_OPTIONS -fuse-ld=${linker})
      return()
    endif()
  endforeach()
endfunction()

function(warpgrade_share_precompiled_header)
  set(source ${PROJECT_BINARY_DIR}/precompiled.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "int main() {}\n")
  add_executable(precompiled ${source})
  warpgrade_common_settings(precompiled)
  set_target_properties(precompiled PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(precompiled PRIVATE -O0)
  target_link_libraries(precompiled PRIVATE GTest::gmock nlohmann_json::nlohmann_json)
  target_precompile_headers(precompiled PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled/tests.h)
  get_target_property(usual precompiled COMPILE_OPTIONS)
  foreach(target IN LISTS ARGV)
    # A header that was compiled with other options is refused.
    get_target_property(options ${target} COMPILE_OPTIONS)
    if(options STREQUAL usual)
      target_precompile_headers(${target} REUSE_FROM precompiled)
    endif()
  endforeach()
endfunction()

warpgrade_targets_below(tests test_programs)
list(FILTER test_programs INCLUDE REGEX "_tests$")
warpgrade_link_quickly(${test_programs})
# A compiler cache saves more, and precompiled headers spoil it.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  warpgrade_share_precompiled_header(${test_programs})
endif()
