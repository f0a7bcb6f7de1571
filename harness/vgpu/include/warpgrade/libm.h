// The C and C++ maths library for kernels. The engine runs a call of __wg_NAME as the host's NAME.
#pragma once

#include "ptx.h"

// These give the result type R only to arguments that fit, which takes a template out of the
// running for any others.
template <bool, class T>
struct __wg_if {};
template <class T>
struct __wg_if<true, T> {
  typedef T type;
};
template <class R, class A>
struct __wg_if_integer : __wg_if<__is_integral(A), R> {};
template <class R, class A>
struct __wg_if_float : __wg_if<__is_same(A, float), R> {};
template <class R, class A, class B = int, class C = int>
struct __wg_if_numbers
    : __wg_if<(__is_arithmetic(A) || __is_enum(A)) && (__is_arithmetic(B) || __is_enum(B)) &&
                  (__is_arithmetic(C) || __is_enum(C)),
              R> {};

#define __WG_IN_STD(name) \
  namespace std {         \
  using ::name;           \
  }

// Given the double function and NAMEf, these add the overloads of <cmath>.
#define __WG_OVERLOADS1(name, F, D)                            \
  __WG_DEVICE F name(float x) { return name##f(x); }           \
  template <class A>                                           \
  __WG_DEVICE typename __wg_if_integer<D, A>::type name(A x) { \
    return name((double)x);                                    \
  }                                                            \
  __WG_IN_STD(name) __WG_IN_STD(name##f)
#define __WG_OVERLOADS2(name)                                               \
  __WG_DEVICE float name(float x, float y) { return name##f(x, y); }        \
  template <class A, class B>                                               \
  __WG_DEVICE typename __wg_if_numbers<double, A, B>::type name(A x, B y) { \
    return name((double)x, (double)y);                                      \
  }                                                                         \
  __WG_IN_STD(name) __WG_IN_STD(name##f)

#define __WG_LIBM(R, name, parameters, arguments)                                 \
  extern "C" __device__ __attribute__((const, nothrow)) R __wg_##name parameters; \
  __WG_DEVICE R name parameters { return __wg_##name arguments; }
#define __WG_LIBM1(name)                   \
  __WG_LIBM(double, name, (double x), (x)) \
  __WG_LIBM(float, name##f, (float x), (x)) __WG_OVERLOADS1(name, float, double)
#define __WG_LIBM2(name)                                \
  __WG_LIBM(double, name, (double x, double y), (x, y)) \
  __WG_LIBM(float, name##f, (float x, float y), (x, y)) __WG_OVERLOADS2(name)
#define __WG_NATIVE1(name, op)         \
  __WG_PTX1(name, op ".f64", f64, f64) \
  __WG_PTX1(name##f, op ".f32", f32, f32) __WG_OVERLOADS1(name, float, double)
#define __WG_ROUNDING(name, mode)                   \
  __WG_PTX1(name, "cvt." mode ".f64.f64", f64, f64) \
  __WG_PTX1(name##f, "cvt." mode ".f32.f32", f32, f32) __WG_OVERLOADS1(name, float, double)
#define __WG_BUILTIN2(name)                                                         \
  __WG_DEVICE double name(double x, double y) { return __builtin_##name(x, y); }    \
  __WG_DEVICE float name##f(float x, float y) { return __builtin_##name##f(x, y); } \
  __WG_OVERLOADS2(name)
#define __WG_TO_INTEGER(R, name, rounding)                  \
  __WG_DEVICE R name(double x) { return (R)rounding(x); }   \
  __WG_DEVICE R name##f(float x) { return (R)rounding(x); } \
  __WG_OVERLOADS1(name, R, R)

// clang-format off
__WG_LIBM1(acos) __WG_LIBM1(acosh) __WG_LIBM1(asin) __WG_LIBM1(asinh) __WG_LIBM1(atan)
__WG_LIBM1(atanh) __WG_LIBM1(cbrt) __WG_LIBM1(cos) __WG_LIBM1(cosh) __WG_LIBM1(erf)
__WG_LIBM1(erfc) __WG_LIBM1(exp) __WG_LIBM1(exp2) __WG_LIBM1(expm1) __WG_LIBM1(lgamma)
__WG_LIBM1(log) __WG_LIBM1(log10) __WG_LIBM1(log1p) __WG_LIBM1(log2) __WG_LIBM1(logb)
__WG_LIBM1(round) __WG_LIBM1(sin) __WG_LIBM1(sinh) __WG_LIBM1(tan) __WG_LIBM1(tanh)
__WG_LIBM1(tgamma)
__WG_LIBM2(atan2) __WG_LIBM2(fdim) __WG_LIBM2(fmod) __WG_LIBM2(hypot) __WG_LIBM2(nextafter)
__WG_LIBM2(pow) __WG_LIBM2(remainder)
__WG_NATIVE1(sqrt, "sqrt.rn") __WG_NATIVE1(fabs, "abs")
__WG_ROUNDING(ceil, "rpi") __WG_ROUNDING(floor, "rmi") __WG_ROUNDING(trunc, "rzi")
__WG_ROUNDING(rint, "rni") __WG_ROUNDING(nearbyint, "rni")
__WG_BUILTIN2(copysign) __WG_BUILTIN2(fmax) __WG_BUILTIN2(fmin)
__WG_TO_INTEGER(long, lrint, rint) __WG_TO_INTEGER(long long, llrint, rint)
__WG_TO_INTEGER(long, lround, round) __WG_TO_INTEGER(long long, llround, round)

__WG_LIBM(int, ilogb, (double x), (x)) __WG_LIBM(int, ilogbf, (float x), (x))
__WG_OVERLOADS1(ilogb, int, int)
__WG_LIBM(double, ldexp, (double x, int n), (x, n))
__WG_LIBM(float, ldexpf, (float x, int n), (x, n))
__WG_LIBM(double, j0, (double x), (x)) __WG_LIBM(double, j1, (double x), (x))
__WG_LIBM(double, y0, (double x), (x)) __WG_LIBM(double, y1, (double x), (x))
__WG_LIBM(double, jn, (int n, double x), (n, x)) __WG_LIBM(double, yn, (int n, double x), (n, x))

__WG_DEVICE float j0f(float x) { return (float)j0(x); }
// clang-format on
__WG_DEVICE float j1f(float x) { return (float)j1(x); }
__WG_DEVICE float y0f(float x) { return (float)y0(x); }
__WG_DEVICE float y1f(float x) { return (float)y1(x); }
__WG_DEVICE float jnf(int n, float x) { return (float)jn(n, x); }
__WG_DEVICE float ynf(int n, float x) { return (float)yn(n, x); }
__WG_DEVICE double exp10(double x) { return pow(10.0, x); }
__WG_DEVICE float exp10f(float x) { return powf(10.0f, x); }
__WG_DEVICE float exp10(float x) { return exp10f(x); }
__WG_DEVICE float j0(float x) { return j0f(x); }
__WG_DEVICE float j1(float x) { return j1f(x); }
__WG_DEVICE float y0(float x) { return y0f(x); }
__WG_DEVICE float y1(float x) { return y1f(x); }
__WG_DEVICE float jn(int n, float x) { return jnf(n, x); }
__WG_DEVICE float yn(int n, float x) { return ynf(n, x); }
__WG_DEVICE double nan(const char*) { return __builtin_nan(""); }
__WG_DEVICE float nanf(const char*) { return __builtin_nanf(""); }

__WG_DEVICE double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
__WG_DEVICE float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
__WG_DEVICE float fma(float x, float y, float z) { return fmaf(x, y, z); }
template <class A, class B, class C>
__WG_DEVICE typename __wg_if_numbers<double, A, B, C>::type fma(A x, B y, C z) {
  return fma((double)x, (double)y, (double)z);
}

__WG_DEVICE int abs(int x) { return x < 0 ? (int)(0u - x) : x; }
__WG_DEVICE long labs(long x) { return x < 0 ? (long)(0ul - x) : x; }
__WG_DEVICE long long llabs(long long x) { return labs(x); }
__WG_DEVICE long abs(long x) { return labs(x); }
__WG_DEVICE long long abs(long long x) { return labs(x); }
__WG_DEVICE float abs(float x) { return fabsf(x); }
__WG_DEVICE double abs(double x) { return fabs(x); }

__WG_DEVICE float ldexp(float x, int n) { return ldexpf(x, n); }
template <class A>
__WG_DEVICE typename __wg_if_integer<double, A>::type ldexp(A x, int n) {
  return ldexp((double)x, n);
}

// The functions below are the same for both precisions. `f` is the suffix of the C name.
#define __WG_COMPOSED(T, f)                                                      \
  __WG_DEVICE int __isnan##f(T x) { return __builtin_isnan(x); }                 \
  __WG_DEVICE int __isinf##f(T x) { return __builtin_isinf(x); }                 \
  __WG_DEVICE int __finite##f(T x) { return __builtin_isfinite(x); }             \
  __WG_DEVICE int __signbit##f(T x) { return __builtin_signbit(x); }             \
  __WG_DEVICE T scalbn##f(T x, int n) { return ldexp(x, n); }                    \
  __WG_DEVICE T scalbln##f(T x, long n) {                                        \
    return ldexp(x, (int)(n > 9999 ? 9999 : n < -9999 ? -9999 : n));             \
  }                                                                              \
  __WG_DEVICE T frexp##f(T x, int* exponent) {                                   \
    const int found = x == 0 || !__builtin_isfinite(x) ? 0 : ilogb(x) + 1;       \
    *exponent = found;                                                           \
    return ldexp(x, -found);                                                     \
  }                                                                              \
  __WG_DEVICE T modf##f(T x, T* whole) {                                         \
    *whole = trunc(x);                                                           \
    return copysign(__builtin_isinf(x) ? (T)0 : x - trunc(x), x);                \
  }                                                                              \
  __WG_DEVICE T remquo##f(T x, T y, int* quotient) {                             \
    const double low = fmod(fabs((double)x), 8.0 * fabs(y));                     \
    const int bits = (int)rint((low - remainder(low, (double)y)) / fabs(y)) & 7; \
    *quotient = (x < 0) != (y < 0) ? -bits : bits;                               \
    return remainder(x, y);                                                      \
  }                                                                              \
  __WG_DEVICE void sincos##f(T x, T* sine, T* cosine) {                          \
    *sine = sin(x);                                                              \
    *cosine = cos(x);                                                            \
  }
__WG_COMPOSED(double, )
__WG_COMPOSED(float, f)
__WG_DEVICE float scalbn(float x, int n) { return scalbnf(x, n); }
__WG_DEVICE float scalbln(float x, long n) { return scalblnf(x, n); }
__WG_DEVICE float frexp(float x, int* exponent) { return frexpf(x, exponent); }
__WG_DEVICE float modf(float x, float* whole) { return modff(x, whole); }
__WG_DEVICE float remquo(float x, float y, int* quotient) { return remquof(x, y, quotient); }

// isnan and its relatives need nothing here: <cmath>'s are constexpr and compile to instructions.

namespace std {
using ::abs;
using ::fma;
using ::fmaf;
using ::frexp;
using ::frexpf;
using ::labs;
using ::ldexp;
using ::ldexpf;
using ::llabs;
using ::modf;
using ::modff;
using ::nan;
using ::nanf;
using ::remquo;
using ::remquof;
using ::scalbln;
using ::scalblnf;
using ::scalbn;
using ::scalbnf;
}  // namespace std
