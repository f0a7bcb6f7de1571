warpgrade_tests(speed DEPENDS warpgrade_speed warpgrade_channel)

add_library(fake_cupti MODULE fake/cupti.cpp)
warpgrade_common_settings(fake_cupti)
add_dependencies(speed_tests fake_cupti)
target_compile_definitions(speed_tests PRIVATE FAKE_CUPTI="$<TARGET_FILE:fake_cupti>")

find_path(CUPTI_INCLUDE_DIR cupti.h PATHS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)
if(CUPTI_INCLUDE_DIR)
  target_include_directories(speed_tests SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR})
endif()
