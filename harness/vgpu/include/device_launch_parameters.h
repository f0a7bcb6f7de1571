/* threadIdx, blockIdx, blockDim, gridDim and warpSize. */
#pragma once

#include "vector_types.h"

#ifdef __CUDA__
/* Each field is a property that reads a special register, so the variables need no storage. */
#define __WG_AXIS(axis, reg)                                  \
  __declspec(property(get = __get_##axis)) unsigned int axis; \
  __WG_DEVICE unsigned int __get_##axis() { return __nvvm_read_ptx_sreg_##reg##_##axis(); }
#define __WG_BUILTIN(name, reg)                                                     \
  struct __wg_##name {                                                              \
    __WG_AXIS(x, reg)                                                               \
    __WG_AXIS(y, reg) __WG_AXIS(z, reg) __WG_DEVICE_MEMBER operator uint3() const { \
      return make_uint3(x, y, z);                                                   \
    }                                                                               \
    typedef void __wg_builtin;                                                      \
  };                                                                                \
  static const __device__ __wg_##name name = {};

__WG_BUILTIN(threadIdx, tid)
__WG_BUILTIN(blockIdx, ctaid)
__WG_BUILTIN(blockDim, ntid)
__WG_BUILTIN(gridDim, nctaid)
#undef __WG_BUILTIN
#undef __WG_AXIS

static const __device__ int warpSize = 32;
#endif
