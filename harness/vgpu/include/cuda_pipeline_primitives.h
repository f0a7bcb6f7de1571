// Asynchronous copies from global to shared memory, in batches that each thread waits for.
#pragma once

#include "cuda_runtime.h"

#ifdef __CUDA__
/// Copies `bytes`, which is 4, 8 or 16, of which the last `zeros` are not read but set to zero.
__WG_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes,
                                         size_t zeros = 0) {
  const size_t shared = __cvta_generic_to_shared(to);
#define __WG_COPY(size)                                                 \
  if (bytes == size && zeros == 0) {                                    \
    asm volatile("cp.async.ca.shared.global [%0], [%1], " #size ";"     \
                 :                                                      \
                 : "l"(shared), "l"(from)                               \
                 : "memory");                                           \
  } else if (bytes == size) {                                           \
    asm volatile("cp.async.ca.shared.global [%0], [%1], " #size ", %2;" \
                 :                                                      \
                 : "l"(shared), "l"(from), "r"((int)(size - zeros))     \
                 : "memory");                                           \
  }
  __WG_COPY(4);
  __WG_COPY(8);
  __WG_COPY(16);
  if (bytes != 4 && bytes != 8 && bytes != 16) __trap();
#undef __WG_COPY
}

__WG_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// Waits for all but the newest `pending` batches.
__WG_DEVICE void __pipeline_wait_prior(size_t pending) {
  asm volatile("cp.async.wait_group %0;" : : "r"((unsigned)pending) : "memory");
}

typedef unsigned long long __mbarrier_t;

__WG_DEVICE void __pipeline_arrive_on(__mbarrier_t* barrier) {
  asm volatile("cp.async.mbarrier.arrive.b64 [%0];" : : "l"(barrier) : "memory");
}
#endif
