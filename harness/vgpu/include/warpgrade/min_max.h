// min and max for host and device. Mixed signs compare as unsigned, and mixed floats as double.
#pragma once

#include <math.h>

#include "../host_defines.h"

#define __WG_INTEGER_PAIR(smaller, larger, R, A, B)                               \
  __WG_BOTH R smaller(A a, B b) { return __builtin_elementwise_min((R)a, (R)b); } \
  __WG_BOTH R larger(A a, B b) { return __builtin_elementwise_max((R)a, (R)b); }
#define __WG_INTEGER_PAIRS(T)                                     \
  __WG_INTEGER_PAIR(min, max, T, T, T)                            \
  __WG_INTEGER_PAIR(min, max, unsigned T, unsigned T, unsigned T) \
  __WG_INTEGER_PAIR(min, max, unsigned T, T, unsigned T)          \
  __WG_INTEGER_PAIR(min, max, unsigned T, unsigned T, T)
#define __WG_FLOAT_PAIR(R, A, B)                         \
  __WG_BOTH R min(A a, B b) { return fmin((R)a, (R)b); } \
  __WG_BOTH R max(A a, B b) { return fmax((R)a, (R)b); }

__WG_INTEGER_PAIRS(int)
__WG_INTEGER_PAIRS(long)
__WG_INTEGER_PAIRS(long long)
__WG_INTEGER_PAIR(umin, umax, unsigned, unsigned, unsigned)
__WG_INTEGER_PAIR(llmin, llmax, long long, long long, long long)
__WG_INTEGER_PAIR(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)
__WG_FLOAT_PAIR(float, float, float)
__WG_FLOAT_PAIR(double, double, double)
__WG_FLOAT_PAIR(double, float, double)
__WG_FLOAT_PAIR(double, double, float)

#undef __WG_FLOAT_PAIR
#undef __WG_INTEGER_PAIRS
#undef __WG_INTEGER_PAIR
