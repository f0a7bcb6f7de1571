// Rounding to and from 16-bit floats, where there is no instruction for it.
#pragma once

#include <math.h>

#include "../cuda_runtime.h"

enum __wg_rounding { __wg_rn, __wg_rz, __wg_ru, __wg_rd };

static inline float __wg_widen(unsigned short bits, int fraction_bits) {
  const int bias = (1 << (14 - fraction_bits)) - 1;
  const int exponent = (bits & 0x7fff) >> fraction_bits;
  const int fraction = bits & ((1 << fraction_bits) - 1);
  double magnitude = ldexp(fraction, 1 - bias - fraction_bits);
  if (exponent != 0)
    magnitude = ldexp(fraction + (1 << fraction_bits), exponent - bias - fraction_bits);
  if (exponent == 2 * bias + 1) magnitude = fraction == 0 ? HUGE_VAL : NAN;
  return (float)(bits & 0x8000 ? -magnitude : magnitude);
}

static inline unsigned short __wg_narrow(double value, int fraction_bits, __wg_rounding rounding) {
  const int bias = (1 << (14 - fraction_bits)) - 1;
  const int infinity = (2 * bias + 1) << fraction_bits;
  const int sign = signbit(value) ? 0x8000 : 0;
  if (isnan(value)) return 0x7fff;
  if (isinf(value) || value == 0) return sign | (value == 0 ? 0 : infinity);
  const int exponent = ilogb(value) > 1 - bias ? ilogb(value) : 1 - bias;
  const double steps = ldexp(fabs(value), fraction_bits - exponent);
  const bool away = rounding == (sign ? __wg_rd : __wg_ru);
  const double whole = rounding == __wg_rn ? nearbyint(steps) : away ? ceil(steps) : floor(steps);
  const double bits = whole + ldexp(exponent + bias - 1, fraction_bits);
  const int largest = rounding == __wg_rn || away ? infinity : infinity - 1;
  return sign | (bits > largest ? largest : (int)bits);
}

#ifdef __CUDA__
/// An inexact result has its last bit set, so that it can be rounded again without harm.
template <class T>
__WG_DEVICE float __wg_to_odd_float(T value) {
  const float cut = value > 0 ? __ull2float_rz(value) : __ll2float_rz(value);
  return __int_as_float(__float_as_int(cut) | ((T)cut != value));
}
#endif
