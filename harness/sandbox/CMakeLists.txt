find_path(SECCOMP_INCLUDE_DIR seccomp.h REQUIRED)
find_library(SECCOMP_LIBRARY seccomp REQUIRED)

warpgrade_module(sandbox DEPENDS warpgrade_base ${SECCOMP_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(warpgrade_sandbox SYSTEM PRIVATE ${SECCOMP_INCLUDE_DIR})

add_subdirectory(supervisor)
add_dependencies(warpgrade_sandbox warpgrade_supervisor)
