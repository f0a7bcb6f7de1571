#include <cstddef>

#include "backend/gate/gate.h"

namespace warpgrade::backend {

struct Dim3 {
  unsigned x, y, z;
};

}  // namespace warpgrade::backend

using warpgrade::backend::Dim3;

// Weak, since no one version of the runtime has them all.
#define WARPGRADE_GATE(name)                                                                   \
  extern "C"                                                                                   \
      __attribute__((weak)) int __real_##name(const void*, Dim3, Dim3, void**, size_t, void*); \
  extern "C" int __wrap_##name(const void* kernel, Dim3 grid, Dim3 block, void** arguments,    \
                               size_t shared, void* stream) {                                  \
    if (warpgrade::backend::gate_is_shut()) return 0;                                          \
    return __real_##name(kernel, grid, block, arguments, shared, stream);                      \
  }

WARPGRADE_CUDA_LAUNCHERS(WARPGRADE_GATE)

// These take two or three pointers, and the calling convention lets one form serve both.
#define WARPGRADE_GATE_POINTERS(name)                                                    \
  extern "C" __attribute__((weak)) int __real_##name(void*, void*, void*);               \
  extern "C" int __wrap_##name(void* first, void* second, void* third) {                 \
    return warpgrade::backend::gate_is_shut() ? 0 : __real_##name(first, second, third); \
  }

WARPGRADE_OTHER_CUDA_LAUNCHERS(WARPGRADE_GATE_POINTERS)
