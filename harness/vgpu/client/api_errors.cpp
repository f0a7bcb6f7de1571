#include <utility>

#include "vgpu/client/api.h"

namespace warpgrade::vgpu::host {
extern "C" {

cudaError_t cudaPeekAtLastError() { return last_error; }

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

const char* cudaGetErrorName(cudaError_t error) { return error_name(error); }

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
#define __WG_ERROR(name, code, text) \
  case name:                         \
    return text;
#include <warpgrade/error_list.h>
#undef __WG_ERROR
    default:
      return "unrecognized error code";
  }
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
