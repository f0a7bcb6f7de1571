// Atomic functions for the device, the block (NAME_block) and the system (NAME_system). They are
// inline PTX because the optimiser may turn one of its own atomics into a plain load or store.
#pragma once

#include "../vector_types.h"
#include "ptx.h"

#define __WG_ATOMIC(name, op, T)                                                \
  __WG_DEVICE __WG_TYPE_##T name(__WG_TYPE_##T* address, __WG_TYPE_##T value) { \
    __WG_TYPE_##T old;                                                          \
    asm volatile(op " %0, [%1], %2;"                                            \
                 : "=" __WG_REG_##T(old)                                        \
                 : "l"(address), __WG_REG_##T(value)                            \
                 : "memory");                                                   \
    return old;                                                                 \
  }

#define __WG_CAS(name, op, T)                                                    \
  __WG_DEVICE __WG_TYPE_##T name(__WG_TYPE_##T* address, __WG_TYPE_##T expected, \
                                 __WG_TYPE_##T value) {                          \
    __WG_TYPE_##T old;                                                           \
    asm volatile(op " %0, [%1], %2, %3;"                                         \
                 : "=" __WG_REG_##T(old)                                         \
                 : "l"(address), __WG_REG_##T(expected), __WG_REG_##T(value)     \
                 : "memory");                                                    \
    return old;                                                                  \
  }

// clang-format off
#define __WG_INTEGER_ATOMICS(suffix, atom, T, bits)           \
  __WG_ATOMIC(atomicMin##suffix, atom ".min." #T, T)          \
  __WG_ATOMIC(atomicMax##suffix, atom ".max." #T, T)          \
  __WG_ATOMIC(atomicAnd##suffix, atom ".and.b" #bits, T)      \
  __WG_ATOMIC(atomicOr##suffix, atom ".or.b" #bits, T)        \
  __WG_ATOMIC(atomicXor##suffix, atom ".xor.b" #bits, T)

#define __WG_EXCHANGES(suffix, atom, T, bits)                 \
  __WG_ATOMIC(atomicAdd##suffix, atom ".add." #T, T)          \
  __WG_ATOMIC(atomicExch##suffix, atom ".exch.b" #bits, T)    \
  __WG_CAS(atomicCAS##suffix, atom ".cas.b" #bits, T)

// The double atomicAdd is a template so that it gives way to a program's own, which code written
// before compute capability 6.0 has.
#define __WG_ATOMICS(suffix, atom)                                                  \
  __WG_INTEGER_ATOMICS(suffix, atom, s32, 32) __WG_EXCHANGES(suffix, atom, s32, 32) \
  __WG_INTEGER_ATOMICS(suffix, atom, u32, 32) __WG_EXCHANGES(suffix, atom, u32, 32) \
  __WG_INTEGER_ATOMICS(suffix, atom, u64, 64) __WG_EXCHANGES(suffix, atom, u64, 64) \
  __WG_INTEGER_ATOMICS(suffix, atom, s64, 64)                                       \
  __WG_ATOMIC(atomicInc##suffix, atom ".inc.u32", u32)                              \
  __WG_ATOMIC(atomicDec##suffix, atom ".dec.u32", u32)                              \
  __WG_ATOMIC(atomicAdd##suffix, atom ".add.f32", f32)                              \
  __WG_ATOMIC(atomicExch##suffix, atom ".exch.b32", f32)                            \
  template <class = void> __WG_ATOMIC(atomicAdd##suffix, atom ".add.f64", f64)      \
  __WG_DEVICE int atomicSub##suffix(int* address, int value) {                      \
    return atomicAdd##suffix(address, (int)(0u - value));                           \
  }                                                                                 \
  __WG_DEVICE unsigned atomicSub##suffix(unsigned* address, unsigned value) {       \
    return atomicAdd##suffix(address, 0u - value);                                  \
  }
// clang-format on

__WG_ATOMICS(, "atom")
__WG_ATOMICS(_block, "atom.cta")
__WG_ATOMICS(_system, "atom.sys")
__WG_CAS(atomicCAS, "atom.cas.b16", u16)

// Each element is added atomically, but the vector as a whole is not. As templates, these too give
// way to a program's own.
template <class = void>
__WG_DEVICE float2 atomicAdd(float2* address, float2 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
template <class = void>
__WG_DEVICE float4 atomicAdd(float4* address, float4 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y),
          atomicAdd(&address->z, value.z), atomicAdd(&address->w, value.w)};
}

#undef __WG_ATOMICS
#undef __WG_EXCHANGES
#undef __WG_INTEGER_ATOMICS
#undef __WG_CAS
