cmake_minimum_required(VERSION 3.22)
project(Warpgrade VERSION 0.2.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# Results are the same as on x86-64, where char is signed and nothing is fused unasked.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_compile_options(-fsigned-char -ffp-contract=off)
endif()

option(WARPGRADE_TESTS "Build the tests" ON)
option(WARPGRADE_WERROR "Treat compiler warnings as errors" OFF)

set(WARPGRADE_TREE ${PROJECT_BINARY_DIR}) # holds lib/ and share/, shaped like an installation

include(cmake/Dependencies.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Modules.cmake)
include(cmake/Cccl.cmake)

warpgrade_add_subdirectories(harness)

# Everything that grading needs, and no test.
add_custom_target(product)
warpgrade_targets_below(harness product_targets)
add_dependencies(product ${product_targets})

add_subdirectory(benchmarks EXCLUDE_FROM_ALL)

include(cmake/Install.cmake)
include(cmake/Package.cmake)

if(WARPGRADE_TESTS)
  enable_testing()
  add_custom_target(unit_tests)
  warpgrade_add_subdirectories(tests)
  include(cmake/QuickTests.cmake)
endif()

if(CMAKE_BUILD_TYPE STREQUAL Fuzz)
  add_subdirectory(fuzz)
endif()
