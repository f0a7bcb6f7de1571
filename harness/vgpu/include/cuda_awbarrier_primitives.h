// Barriers in shared memory at which threads arrive first and wait later.
#pragma once

#include "cuda_pipeline_primitives.h"

#ifdef __CUDA__
typedef unsigned long long __mbarrier_token_t;

__WG_BOTH unsigned __mbarrier_maximum_count() { return (1u << 20) - 1; }

__WG_DEVICE void __mbarrier_init(__mbarrier_t* barrier, unsigned count) {
  asm volatile("mbarrier.init.b64 [%0], %1;" : : "l"(barrier), "r"(count) : "memory");
}

__WG_DEVICE void __mbarrier_inval(__mbarrier_t* barrier) {
  asm volatile("mbarrier.inval.b64 [%0];" : : "l"(barrier) : "memory");
}

__WG_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
  __mbarrier_token_t token;
  asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
  return token;
}

__WG_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
  __mbarrier_token_t token;
  asm volatile("mbarrier.arrive_drop.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
  return token;
}

__WG_DEVICE bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  unsigned done;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(done)
               : "l"(barrier), "l"(token)
               : "memory");
  return done;
}
#endif
