// The __nv_atomic_ functions, which take a memory order. Each is the plain atomic of the device's
// scope, with a fence on the sides that the order asks for.
#pragma once

#include "atomics.h"
#include "sync.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

namespace __wg_atomic {

template <class T>
struct same {
  typedef T type;
};
template <int Bytes>
struct bits_of;
template <>
struct bits_of<4> : same<unsigned> {};
template <>
struct bits_of<8> : same<unsigned long long> {};

/// Integers of either sign go to the overload of their size.
template <class T>
using bits = typename bits_of<sizeof(T)>::type;
template <class T>
using summand = typename std::conditional<std::is_integral<T>::value, bits<T>, T>::type;

__WG_DEVICE void release(int order) {
  if (order >= __NV_ATOMIC_RELEASE) __threadfence();
}
template <class T>
__WG_DEVICE T acquire(int order, T value) {
  if (order != __NV_ATOMIC_RELAXED && order != __NV_ATOMIC_RELEASE) __threadfence();
  return value;
}

__WG_DEVICE unsigned load(const unsigned* address) {
  unsigned value;
  asm volatile("ld.relaxed.gpu.b32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
  return value;
}
__WG_DEVICE unsigned long long load(const unsigned long long* address) {
  unsigned long long value;
  asm volatile("ld.relaxed.gpu.b64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
  return value;
}

}  // namespace __wg_atomic

#define __WG_ORDERED(name, plain, As, operand)                                                    \
  template <class T>                                                                              \
  __WG_DEVICE T name(T* address, typename __wg_atomic::same<T>::type value, int order, int = 0) { \
    typedef __wg_atomic::As<T> U;                                                                 \
    __wg_atomic::release(order);                                                                  \
    const U old = plain((U*)address, __builtin_bit_cast(U, (T)(operand)));                        \
    return __wg_atomic::acquire(order, __builtin_bit_cast(T, old));                               \
  }
#define __WG_ORDERED_PAIR(name, plain, As, operand)          \
  __WG_ORDERED(__nv_atomic_fetch_##name, plain, As, operand) \
  __WG_ORDERED(__nv_atomic_##name, plain, As, operand)

__WG_ORDERED_PAIR(add, atomicAdd, summand, value)
__WG_ORDERED_PAIR(sub, atomicAdd, summand, -value)
__WG_ORDERED_PAIR(and, atomicAnd, bits, value)
__WG_ORDERED_PAIR(or, atomicOr, bits, value)
__WG_ORDERED_PAIR(xor, atomicXor, bits, value)
__WG_ORDERED(__nv_atomic_exchange_n, atomicExch, bits, value)
__WG_ORDERED(__nv_atomic_store_n, atomicExch, bits, value)
#undef __WG_ORDERED_PAIR
#undef __WG_ORDERED

template <class T>
__WG_DEVICE T __nv_atomic_load_n(const T* address, int order, int = 0) {
  return __wg_atomic::acquire(
      order, __builtin_bit_cast(T, __wg_atomic::load((const __wg_atomic::bits<T>*)address)));
}
template <class T>
__WG_DEVICE void __nv_atomic_load(const T* address, T* value, int order, int = 0) {
  *value = __nv_atomic_load_n(address, order);
}
template <class T>
__WG_DEVICE void __nv_atomic_store(T* address, const T* value, int order, int = 0) {
  __nv_atomic_store_n(address, *value, order);
}
template <class T>
__WG_DEVICE void __nv_atomic_exchange(T* address, const T* value, T* old, int order, int = 0) {
  *old = __nv_atomic_exchange_n(address, *value, order);
}

template <class T>
__WG_DEVICE bool __nv_atomic_compare_exchange_n(T* address, T* expected,
                                                typename __wg_atomic::same<T>::type value, bool,
                                                int order, int order_on_failure, int = 0) {
  typedef __wg_atomic::bits<T> U;
  const U wanted = __builtin_bit_cast(U, *expected);
  __wg_atomic::release(order);
  const U old = atomicCAS((U*)address, wanted, __builtin_bit_cast(U, value));
  if (old != wanted) *expected = __builtin_bit_cast(T, old);
  return __wg_atomic::acquire(old == wanted ? order : order_on_failure, old == wanted);
}
template <class T>
__WG_DEVICE bool __nv_atomic_compare_exchange(T* address, T* expected, const T* value, bool weak,
                                              int order, int order_on_failure, int = 0) {
  return __nv_atomic_compare_exchange_n(address, expected, *value, weak, order, order_on_failure);
}

// By exchange, which suits floats too.
#define __WG_EXTREME(name, is_better)                                                             \
  template <class T>                                                                              \
  __WG_DEVICE T name(T* address, typename __wg_atomic::same<T>::type value, int order, int = 0) { \
    T old = __nv_atomic_load_n(address, order);                                                   \
    while (value is_better old &&                                                                 \
           !__nv_atomic_compare_exchange_n(address, &old, value, false, order, order)) {          \
    }                                                                                             \
    return old;                                                                                   \
  }
__WG_EXTREME(__nv_atomic_fetch_min, <)
__WG_EXTREME(__nv_atomic_min, <)
__WG_EXTREME(__nv_atomic_fetch_max, >)
__WG_EXTREME(__nv_atomic_max, >)
#undef __WG_EXTREME

__WG_DEVICE void __nv_atomic_thread_fence(int order, int = 0) {
  if (order != __NV_ATOMIC_RELAXED) __threadfence();
}
