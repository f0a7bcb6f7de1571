# How a module and its tests are built.
#
# Each module compiles as one translation unit. Parsing library headers is most of the cost of a
# file, so this cuts a first build, and clang-tidy's run, to a fraction. The price: two files of one
# module cannot use the same name for different file-local things.

set(WARPGRADE_LIB_DIR ${WARPGRADE_TREE}/lib/warpgrade)
set(WARPGRADE_SHARE_DIR ${WARPGRADE_TREE}/share/warpgrade)
file(MAKE_DIRECTORY ${WARPGRADE_LIB_DIR} ${WARPGRADE_SHARE_DIR})

function(warpgrade_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# warpgrade_targets_below(FOLDER RESULT): the targets that FOLDER's subfolders have defined.
function(warpgrade_targets_below folder result)
  get_filename_component(folder ${folder} ABSOLUTE)
  get_directory_property(pending SUBDIRECTORIES)
  set(targets)
  while(pending)
    list(POP_FRONT pending next)
    cmake_path(IS_PREFIX folder ${next} is_below)
    if(is_below)
      get_directory_property(found DIRECTORY ${next} BUILDSYSTEM_TARGETS)
      get_directory_property(deeper DIRECTORY ${next} SUBDIRECTORIES)
      list(APPEND targets ${found})
      list(APPEND pending ${deeper})
    endif()
  endwhile()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

function(warpgrade_common_settings target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/harness)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage -Wno-restrict>
    # clang 19 reports a call inside libstdc++ 12's own stable_sort. g++ still reports ours.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
    $<$<BOOL:${WARPGRADE_WERROR}>:-Werror>)
endfunction()

# warpgrade_module(NAME [HOT] [FOLDERS ...] [DEPENDS ...]): the .cpp files of this folder and of
# FOLDERS, as library warpgrade_NAME.
# Only HOT modules repay the compile time of full optimisation.
function(warpgrade_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "HOT" "" "FOLDERS;DEPENDS")
  list(TRANSFORM module_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${module_FOLDERS})
  add_library(warpgrade_${name} STATIC ${sources})
  warpgrade_common_settings(warpgrade_${name})
  target_link_libraries(warpgrade_${name} PUBLIC ${module_DEPENDS})
  if(module_HOT)
    target_compile_options(warpgrade_${name} PRIVATE $<IF:$<CONFIG:Sanitized>,-O1,-O2>
      -fno-semantic-interposition) # or g++ inlines no named function of position-independent code
  else()
    target_compile_options(warpgrade_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

# warpgrade_tests(NAME [LABEL unit|e2e|gpu] [DEPENDS ...]): the folder's .cpp files, as NAME_tests.
function(warpgrade_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" "LABEL" "DEPENDS")
  if(NOT tests_LABEL)
    set(tests_LABEL unit)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  warpgrade_common_settings(${name}_tests)
  target_compile_options(${name}_tests PRIVATE -O0)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_tests PRIVATE WARPGRADE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${tests_DEPENDS} GTest::gmock GTest::gtest_main)
  # Beside grade, so that tests find lib/ and share/ the way it does.
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  # Tests are listed again only after a link, and some are read from the programs beside them.
  file(GLOB programs CONFIGURE_DEPENDS *.cu)
  set_target_properties(${name}_tests PROPERTIES LINK_DEPENDS "${programs}")
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${tests_LABEL} ENVIRONMENT WARPGRADE_CACHE=${PROJECT_BINARY_DIR}/test-cache)
  if(tests_LABEL STREQUAL unit)
    add_dependencies(unit_tests ${name}_tests)
  endif()
endfunction()

# warpgrade_share(FOLDER NAME): makes FOLDER available as share/warpgrade/NAME, built or installed.
function(warpgrade_share folder name)
  get_filename_component(folder ${folder} ABSOLUTE)
  file(CREATE_LINK ${folder} ${WARPGRADE_SHARE_DIR}/${name} SYMBOLIC)
  install(DIRECTORY ${folder}/ DESTINATION share/warpgrade/${name} USE_SOURCE_PERMISSIONS)
endfunction()
