// Barriers, fences, and the functions that exchange values within a warp.
#pragma once

#include "ptx.h"

// __syncthreads is one of clang's builtins.
__WG_DEVICE int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
__WG_DEVICE int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
__WG_DEVICE int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }
__WG_DEVICE void __syncwarp(unsigned mask = 0xffffffff) { __nvvm_bar_warp_sync(mask); }
__WG_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__WG_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__WG_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }
__WG_DEVICE void __nanosleep(unsigned time) { asm volatile("nanosleep.u32 %0;" : : "r"(time)); }
__WG_DEVICE void __trap() { asm volatile("trap;"); }
__WG_DEVICE void __brkpt() { __trap(); }

__WG_DEVICE unsigned __activemask() {
  unsigned mask;
  asm volatile("activemask.b32 %0;" : "=r"(mask));
  return mask;
}

__WG_DEVICE int __all_sync(unsigned mask, int predicate) {
  return __nvvm_vote_all_sync(mask, predicate);
}
__WG_DEVICE int __any_sync(unsigned mask, int predicate) {
  return __nvvm_vote_any_sync(mask, predicate);
}
__WG_DEVICE int __uni_sync(unsigned mask, int predicate) {
  return __nvvm_vote_uni_sync(mask, predicate);
}
__WG_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) {
  return __nvvm_vote_ballot_sync(mask, predicate);
}

// The spellings from before CUDA 9 act on whichever lanes are there.
__WG_DEVICE int __all(int predicate) { return __all_sync(__activemask(), predicate); }
__WG_DEVICE int __any(int predicate) { return __any_sync(__activemask(), predicate); }
__WG_DEVICE unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }

#define __WG_SHUFFLE_AS(name, T, Bits, Lane)                                                       \
  __WG_DEVICE T name##_sync(unsigned mask, T value, Lane lane, int width = 32) {                   \
    return __builtin_bit_cast(T, name##_sync(mask, __builtin_bit_cast(Bits, value), lane, width)); \
  }

// `last` is the lane of a segment at which the instruction stops looking for a source.
#define __WG_SHUFFLE(name, mode, last, Lane)                                                      \
  __WG_DEVICE int name##_sync(unsigned mask, int value, Lane lane, int width = 32) {              \
    return __nvvm_shfl_sync_##mode##_i32(mask, value, lane, (32 - width) << 8 | last);            \
  }                                                                                               \
  __WG_DEVICE long long name##_sync(unsigned mask, long long value, Lane lane, int width = 32) {  \
    const unsigned long long low = (unsigned)name##_sync(mask, (int)value, lane, width);          \
    const unsigned long long high = (unsigned)name##_sync(mask, (int)(value >> 32), lane, width); \
    return (long long)(high << 32 | low);                                                         \
  }                                                                                               \
  __WG_SHUFFLE_AS(name, unsigned, int, Lane)                                                      \
  __WG_SHUFFLE_AS(name, float, int, Lane)                                                         \
  __WG_SHUFFLE_AS(name, long, long long, Lane)                                                    \
  __WG_SHUFFLE_AS(name, unsigned long, long long, Lane)                                           \
  __WG_SHUFFLE_AS(name, unsigned long long, long long, Lane)                                      \
  __WG_SHUFFLE_AS(name, double, long long, Lane)                                                  \
  template <class T>                                                                              \
  __WG_DEVICE T name(T value, Lane lane, int width = 32) {                                        \
    return name##_sync(__activemask(), value, lane, width);                                       \
  }

__WG_SHUFFLE(__shfl, idx, 31, int)
__WG_SHUFFLE(__shfl_up, up, 0, unsigned)
__WG_SHUFFLE(__shfl_down, down, 31, unsigned)
__WG_SHUFFLE(__shfl_xor, bfly, 31, int)
#undef __WG_SHUFFLE
#undef __WG_SHUFFLE_AS

#define __WG_MATCH(T, Bits, width)                                                         \
  __WG_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                          \
    return __nvvm_match_any_sync_i##width(mask, __builtin_bit_cast(Bits, value));          \
  }                                                                                        \
  __WG_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* same) {               \
    return __nvvm_match_all_sync_i##width##p(mask, __builtin_bit_cast(Bits, value), same); \
  }

__WG_MATCH(int, unsigned, 32)
__WG_MATCH(unsigned, unsigned, 32)
__WG_MATCH(float, unsigned, 32)
__WG_MATCH(long, long long, 64)
__WG_MATCH(unsigned long, long long, 64)
__WG_MATCH(long long, long long, 64)
__WG_MATCH(unsigned long long, long long, 64)
__WG_MATCH(double, long long, 64)
#undef __WG_MATCH

#define __WG_REDUCE(op, T, type)                               \
  __WG_DEVICE T __reduce_##op##_sync(unsigned mask, T value) { \
    T result;                                                  \
    asm volatile("redux.sync." #op "." type " %0, %1, %2;"     \
                 : "=r"(result)                                \
                 : "r"(value), "r"(mask));                     \
    return result;                                             \
  }

__WG_REDUCE(add, int, "s32")
__WG_REDUCE(min, int, "s32")
__WG_REDUCE(max, int, "s32")
__WG_REDUCE(add, unsigned, "u32")
__WG_REDUCE(min, unsigned, "u32")
__WG_REDUCE(max, unsigned, "u32")
__WG_REDUCE(and, unsigned, "b32")
__WG_REDUCE(or, unsigned, "b32")
__WG_REDUCE(xor, unsigned, "b32")
#undef __WG_REDUCE
