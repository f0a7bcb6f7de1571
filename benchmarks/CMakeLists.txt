file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmark ${sources})
warpgrade_common_settings(benchmark)
target_compile_definitions(benchmark PRIVATE WARPGRADE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(benchmark PRIVATE warpgrade_backend wb_shared)
target_include_directories(benchmark PRIVATE ${PROJECT_SOURCE_DIR}/harness/wb/include)
# Beside grade, so that it finds lib/ and share/ the same way.
set_target_properties(benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(benchmark product)
