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
#endif
