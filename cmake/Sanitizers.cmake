# The build type Sanitized runs the unit tests under AddressSanitizer and UBSan.
#
# Configure it in a folder directly inside an ordinary build, such as build/sanitized. Its tests then
# find that build's lib/ and share/, as they must: the programs that they compile have a sanitizer
# of their own or none, and could not load libraries built with this one.
if(CMAKE_BUILD_TYPE STREQUAL Sanitized)
  add_compile_options(-g1 -fsanitize=address,undefined -fno-sanitize-recover=undefined)
  # libstdc++ 12's stable_sort calls a function that it deprecates, and clang 19 blames the caller.
  add_compile_options(-Wno-deprecated-declarations)
  add_link_options(-fsanitize=address,undefined)
  set(WARPGRADE_TREE ${PROJECT_BINARY_DIR}/unused)
endif()
