// The maths functions that CUDA adds to C's. Host code may call them too.
#pragma once

#include <math.h>

#include "libm.h"

/// Solves erfc(x) = y, for y in (0, 1], by Newton's method on log(erfc), which is concave.
__WG_BOTH double __wg_erfc_root(double y) {
  double x = sqrt(-log(y));
  for (int step = 0; step < 8; ++step) {
    const double tail = erfc(x);
    if (tail == 0) break;
    x += log(tail / y) * tail / (M_2_SQRTPI * exp(-x * x));
  }
  return x;
}

/// Solves erf(x) = y for |y| <= 0.5, where going through erfc would lose y's low bits.
__WG_BOTH double __wg_erf_root(double y) {
  double x = y / M_2_SQRTPI;
  for (int step = 0; step < 5; ++step) x -= (erf(x) - y) / (M_2_SQRTPI * exp(-x * x));
  return x;
}

/// The modified Bessel function of order 0 or 1, by its power series.
__WG_BOTH double __wg_bessel_i(int order, double x) {
  double term = order == 0 ? 1 : x / 2;
  double sum = term;
  for (int k = 1; k < 1000 && fabs(term) > 1e-18 * fabs(sum); ++k) {
    term *= x * x / (4.0 * k * (k + order));
    sum += term;
  }
  return sum;
}

/// sin(pi * x + quarter_turns * pi / 2), reduced exactly so that the zeros are zeros.
__WG_BOTH double __wg_sin_turns(double x, int quarter_turns) {
  const double reduced = fmod(x, 2.0);
  const double quarters = rint(2 * reduced);
  if (quarters != quarters) return quarters;
  const double angle = M_PI * (reduced - quarters / 2);
  const int quadrant = (int)quarters + quarter_turns;
  const double value = quadrant & 1 ? cos(angle) : sin(angle);
  return quadrant & 2 ? 0 - value : value;
}

// Newer C libraries declare some of these for the host, and programs often define their own. As
// templates, ours give way to both.
#define __WG_EXTRA        \
  template <class = void> \
  __WG_BOTH

__WG_EXTRA double rsqrt(double x) { return 1 / sqrt(x); }
__WG_EXTRA double rcbrt(double x) { return 1 / cbrt(x); }
__WG_EXTRA double sinpi(double x) { return __wg_sin_turns(x, 0); }
__WG_EXTRA double cospi(double x) { return __wg_sin_turns(x, 1); }
__WG_EXTRA double cyl_bessel_i0(double x) { return __wg_bessel_i(0, x); }
__WG_EXTRA double cyl_bessel_i1(double x) { return __wg_bessel_i(1, x); }
__WG_EXTRA double normcdf(double x) { return erfc(-x * M_SQRT1_2) / 2; }

__WG_EXTRA double erfcinv(double y) {
  if (y == 0 || y == 2) return y == 0 ? HUGE_VAL : -HUGE_VAL;
  if (y >= 0.5 && y <= 1.5) return __wg_erf_root(1 - y);
  return y < 1 ? __wg_erfc_root(y) : -__wg_erfc_root(2 - y);
}

__WG_EXTRA double erfinv(double y) {
  return fabs(y) <= 0.5 ? __wg_erf_root(y) : copysign(erfcinv(1 - fabs(y)), y);
}
__WG_EXTRA double normcdfinv(double p) { return -M_SQRT2 * erfcinv(2 * p); }

__WG_EXTRA double erfcx(double x) {
  if (x < 4) return exp(x * x) * erfc(x);
  double fraction = x;  // continued, since exp would overflow
  for (int k = 40; k > 0; --k) fraction = x + 0.5 * k / fraction;
  return M_2_SQRTPI / 2 / fraction;
}

#define __WG_FLOAT_FORMS(name)                                         \
  __WG_EXTRA float name##f(float x) { return (float)name((double)x); } \
  template <class A>                                                   \
  __WG_BOTH typename __wg_if_float<float, A>::type name(A x) {         \
    return name##f(x);                                                 \
  }
// clang-format off
__WG_FLOAT_FORMS(rsqrt) __WG_FLOAT_FORMS(rcbrt) __WG_FLOAT_FORMS(sinpi) __WG_FLOAT_FORMS(cospi)
__WG_FLOAT_FORMS(cyl_bessel_i0) __WG_FLOAT_FORMS(cyl_bessel_i1) __WG_FLOAT_FORMS(normcdf)
__WG_FLOAT_FORMS(erfcinv) __WG_FLOAT_FORMS(erfinv) __WG_FLOAT_FORMS(normcdfinv)
__WG_FLOAT_FORMS(erfcx)
#undef __WG_FLOAT_FORMS

__WG_EXTRA void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
// clang-format on

#define __WG_SEVERAL_VALUES(T, f)                                                          \
  __WG_EXTRA void sincospi##f(T x, T* sine, T* cosine) {                                   \
    *sine = sinpi(x);                                                                      \
    *cosine = cospi(x);                                                                    \
  }                                                                                        \
  __WG_EXTRA T rhypot##f(T x, T y) { return (T)(1 / hypot((double)x, (double)y)); }        \
  __WG_EXTRA T norm3d##f(T x, T y, T z) {                                                  \
    return (T)hypot(hypot((double)x, (double)y), (double)z);                               \
  }                                                                                        \
  __WG_EXTRA T norm4d##f(T x, T y, T z, T w) {                                             \
    return (T)hypot(hypot((double)x, (double)y), hypot((double)z, (double)w));             \
  }                                                                                        \
  __WG_EXTRA T rnorm3d##f(T x, T y, T z) { return 1 / norm3d##f(x, y, z); }                \
  __WG_EXTRA T rnorm4d##f(T x, T y, T z, T w) { return 1 / norm4d##f(x, y, z, w); }        \
  __WG_EXTRA T norm##f(int count, const T* values) {                                       \
    double length = 0;                                                                     \
    for (int i = 0; i < count; ++i) length = hypot(length, (double)values[i]);             \
    return (T)length;                                                                      \
  }                                                                                        \
  __WG_EXTRA T rnorm##f(int count, const T* values) { return 1 / norm##f(count, values); } \
  __WG_EXTRA T fdivide##f(T x, T y) { return x / y; }
__WG_SEVERAL_VALUES(double, )
__WG_SEVERAL_VALUES(float, f)
#undef __WG_SEVERAL_VALUES
#undef __WG_EXTRA
