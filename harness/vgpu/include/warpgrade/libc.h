// The parts of the C library that kernels may call.
#pragma once

#include <stddef.h>
#include <time.h>

#include "../host_defines.h"

extern "C" {
// The engine provides these. clang turns printf into vprintf.
__device__ int printf(const char* format, ...);
__device__ int vprintf(const char* format, const char* arguments);
__device__ __attribute__((nothrow, malloc)) void* malloc(size_t bytes);
__device__ __attribute__((nothrow)) void free(void* pointer);
__device__ __attribute__((noreturn)) void __assertfail(const char* message, const char* file,
                                                       unsigned line, const char* function,
                                                       size_t char_size);
}

__WG_DEVICE __attribute__((noreturn)) void __assert_fail(const char* message, const char* file,
                                                         unsigned line, const char* function) {
  __assertfail(message, file, line, function, 1);
}

__WG_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
__WG_DEVICE void* memset(void* to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}

__WG_DEVICE long long clock64() {
  long long ticks;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(ticks));
  return ticks;
}
__WG_DEVICE clock_t clock() { return (unsigned)clock64(); }

namespace std {
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std
