/* What mended source calls. */
#pragma once

#if defined(__CUDA__) && __cplusplus >= 201703L
#include <warpgrade/child_launch.h>
#endif

#ifdef __cplusplus
#ifdef __CUDA__
#define __WG_MEND __attribute__((host, device, always_inline, nodebug)) inline
#else
#define __WG_MEND inline
#endif

/* A value of printf's. An object is given by its address, as g++ gives one with a destructor. */
template <class T>
__WG_MEND auto __wg_scalar(const T& value, int) -> decltype(+value) {
  return +value;
}
template <class T>
__WG_MEND const void* __wg_scalar(const T& value, long) {
  return __builtin_addressof(value);
}
#define __wg_as_scalar(value) __wg_scalar(value, 0)

/* `p + __wg_as_bytes` is a void pointer as a char pointer, and anything else as it is. */
struct __wg_bytes_tag {};
#define __wg_as_bytes __wg_bytes_tag()
template <class T>
__WG_MEND T&& operator+(T&& value, __wg_bytes_tag) {
  return static_cast<T&&>(value);
}
#define __WG_BYTES(Void, Bytes) \
  __WG_MEND Bytes& operator+(Void& pointer, __wg_bytes_tag) { return (Bytes&)pointer; }
__WG_BYTES(void*, char*)
__WG_BYTES(const void*, const char*)
__WG_BYTES(void* const, char* const)
__WG_BYTES(const void* const, const char* const)
__WG_MEND char* operator+(void*&& pointer, __wg_bytes_tag) { return (char*)pointer; }
#undef __WG_BYTES

#ifdef __CUDA__
/* threadIdx and its like as plain values, and anything else as it is. */
template <class T>
__WG_MEND T& __wg_value(T& value) {
  return value;
}
__WG_DEVICE uint3 __wg_value(const __wg_threadIdx& value) { return value; }
__WG_DEVICE uint3 __wg_value(const __wg_blockIdx& value) { return value; }
__WG_DEVICE dim3 __wg_value(const __wg_blockDim& value) { return value; }
__WG_DEVICE dim3 __wg_value(const __wg_gridDim& value) { return value; }

/* Never defined. */
template <int line>
struct __wg_on_host {
  static const uint3 threadIdx, blockIdx, blockDim, gridDim;
};
#endif
#else
#define __wg_as_bytes 0
#endif
