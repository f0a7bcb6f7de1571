// The library calls that nvcc takes for constants. Each overload here is chosen only where its
// argument is a constant, which is when its condition can be worked out.
#pragma once

#include <stddef.h>

#include "../host_defines.h"

#define __WG_FOLDED(R, declarator, condition) \
  __WG_BOTH constexpr R declarator __attribute__((enable_if(condition, "")))
#define __WG_CEIL(R, T)                                     \
  __WG_FOLDED(R, ceil(T x), x >= 0 && x < 1e18) {           \
    return (long long)x < x ? (R)((long long)x + 1) : (R)x; \
  }

__WG_CEIL(float, float)
__WG_CEIL(double, double)
__WG_CEIL(double, int)
__WG_CEIL(double, unsigned)
__WG_CEIL(double, long)
__WG_CEIL(double, unsigned long)
__WG_FOLDED(int, abs(int x), x >= -__INT_MAX__) { return x < 0 ? -x : x; }
__WG_FOLDED(size_t, strlen(const char* text), __builtin_strlen(text) + 1 > 0) {
  size_t length = 0;
  while (text[length] != 0) ++length;
  return length;
}
#undef __WG_CEIL
#undef __WG_FOLDED
