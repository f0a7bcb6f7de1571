# Thrust, CUB and libcu++ (CCCL) for the virtual GPU: the open-source headers, as share/warpgrade/cccl.
# One release series is taken, so that every machine compiles a student's program alike. Without it,
# programs that use CCCL are unsupported. scripts/lib/cccl.sh fetches it where no toolkit has it.

set(WARPGRADE_CCCL_DIR "" CACHE PATH "A folder that holds CCCL 3.0's thrust/, cub/, cuda/ and nv/")

function(warpgrade_share_cccl)
  set(fetched ${PROJECT_SOURCE_DIR}/.cache/cccl)
  foreach(folder ${WARPGRADE_CCCL_DIR} ${fetched}/include ${fetched}/include/cccl
          ${fetched}/nvidia/cu13/include/cccl /usr/local/cuda/include/cccl)
    if(EXISTS ${folder}/thrust/version.h)
      file(STRINGS ${folder}/thrust/version.h version REGEX "^#define THRUST_VERSION 3000")
    endif()
    if(version)
      # A copy, since the sandbox shows the compiler this folder alone.
      file(COPY ${folder}/thrust ${folder}/cub ${folder}/cuda ${folder}/nv
        DESTINATION ${WARPGRADE_SHARE_DIR}/cccl)
      return()
    endif()
  endforeach()
  message(STATUS "CCCL 3.0 was not found, so the virtual GPU will lack Thrust, CUB and libcu++")
endfunction()

file(MAKE_DIRECTORY ${WARPGRADE_SHARE_DIR}/cccl)
warpgrade_share_cccl()
install(DIRECTORY ${WARPGRADE_SHARE_DIR}/cccl DESTINATION share/warpgrade)
