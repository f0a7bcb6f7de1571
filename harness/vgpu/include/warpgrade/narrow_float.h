// A 16-bit floating-point type and its pair. Included once for each format, after defining:
//   __WG_NARROW         the type's name
//   __WG_WORD           its word in function names
//   __WG_FORMAT         its name in PTX
//   __WG_FRACTION_BITS
// Sums, products and quotients are worked out in float. That has over twice the bits, so rounding
// the result again gives what rounding once would.

#include "../cuda_runtime.h"
#include "narrow_bits.h"

#define __WG_JOIN_NOW(a, b, c) a##b##c
#define __WG_JOIN(a, b, c) __WG_JOIN_NOW(a, b, c)
#define __WG_NAME(before, after) __WG_JOIN(before, __WG_WORD, after)
#define __WG_ONE __WG_NARROW
#define __WG_PAIR __WG_JOIN(__WG_NARROW, 2, )
#define __WG_RAW __WG_JOIN(__WG_NARROW, _raw, )

struct __WG_RAW {
  unsigned short x;
};

struct __WG_ONE {
  unsigned short __x;  // libcu++ relies on this name

  __WG_ONE() = default;
  __WG_BOTH_MEMBER constexpr __WG_ONE(__WG_RAW raw) : __x(raw.x) {}
  __WG_BOTH_MEMBER __WG_ONE(float value);
  __WG_BOTH_MEMBER __WG_ONE(double value);
  template <class T, class = decltype(T() % 1)>
  __WG_BOTH_MEMBER __WG_ONE(T integer) : __WG_ONE((double)integer) {}
  __WG_BOTH_MEMBER operator float() const;
  __WG_BOTH_MEMBER operator __WG_RAW() const volatile { return {__x}; }
  // A volatile value is copied by way of the raw type, which leaves ordinary copies trivial.
  __WG_BOTH_MEMBER __WG_ONE& operator=(__WG_RAW raw) {
    __x = raw.x;
    return *this;
  }
  __WG_BOTH_MEMBER volatile __WG_ONE& operator=(__WG_RAW raw) volatile {
    __x = raw.x;
    return *this;
  }
};

struct __align__(4) __WG_PAIR {
  __WG_ONE x, y;

  __WG_PAIR() = default;
  __WG_BOTH_MEMBER constexpr __WG_PAIR(__WG_ONE low, __WG_ONE high) : x(low), y(high) {}
};

// Conversions

#ifdef __CUDA_ARCH__
#define __WG_NARROWING(name, T, suffix, mode, type, reg)                            \
  __WG_BOTH __WG_ONE name(T value) {                                                \
    unsigned short bits;                                                            \
    asm("cvt." mode "." __WG_FORMAT "." type " %0, %1;" : "=h"(bits) : reg(value)); \
    return __WG_RAW{bits};                                                          \
  }
__WG_BOTH float __WG_NAME(__, 2float)(__WG_ONE value) {
  float wide;
  asm("cvt.f32." __WG_FORMAT " %0, %1;" : "=f"(wide) : "h"(value.__x));
  return wide;
}
#else
#define __WG_NARROWING(name, T, suffix, mode, type, reg)                   \
  __WG_BOTH __WG_ONE name(T value) {                                       \
    return __WG_RAW{__wg_narrow(value, __WG_FRACTION_BITS, __wg##suffix)}; \
  }
__WG_BOTH float __WG_NAME(__, 2float)(__WG_ONE value) {
  return __wg_widen(value.__x, __WG_FRACTION_BITS);
}
#endif

__WG_NARROWING(__WG_NAME(__float2, ), float, _rn, "rn", "f32", "f")
__WG_NARROWING(__WG_NAME(__float2, _rn), float, _rn, "rn", "f32", "f")
__WG_NARROWING(__WG_NAME(__float2, _rz), float, _rz, "rz", "f32", "f")
__WG_NARROWING(__WG_NAME(__float2, _ru), float, _ru, "rp", "f32", "f")
__WG_NARROWING(__WG_NAME(__float2, _rd), float, _rd, "rm", "f32", "f")
__WG_NARROWING(__WG_NAME(__double2, ), double, _rn, "rn", "f64", "d")

__WG_BOTH_MEMBER __WG_ONE::__WG_ONE(float value) : __x(__WG_NAME(__float2, )(value).__x) {}
__WG_BOTH_MEMBER __WG_ONE::__WG_ONE(double value) : __x(__WG_NAME(__double2, )(value).__x) {}
__WG_BOTH_MEMBER __WG_ONE::operator float() const { return __WG_NAME(__, 2float)(*this); }

__WG_BOTH short __WG_NAME(__, _as_short)(__WG_ONE a) { return (short)a.__x; }
__WG_BOTH unsigned short __WG_NAME(__, _as_ushort)(__WG_ONE a) { return a.__x; }
__WG_BOTH __WG_ONE __WG_NAME(__short_as_, )(short bits) { return __WG_RAW{(unsigned short)bits}; }
__WG_BOTH __WG_ONE __WG_NAME(__ushort_as_, )(unsigned short bits) { return __WG_RAW{bits}; }
__WG_BOTH __WG_PAIR __WG_NAME(make_, 2)(__WG_ONE x, __WG_ONE y) { return {x, y}; }
__WG_BOTH __WG_PAIR __WG_NAME(__halves2, 2)(__WG_ONE x, __WG_ONE y) { return {x, y}; }
__WG_BOTH __WG_PAIR __WG_JOIN(__WG_NAME(__, 2), __WG_WORD, 2)(__WG_ONE a) { return {a, a}; }
__WG_BOTH __WG_PAIR __WG_NAME(__floats2, 2_rn)(float x, float y) { return {x, y}; }
__WG_BOTH __WG_PAIR __WG_NAME(__float2, 2_rn)(float a) { return {a, a}; }
__WG_BOTH __WG_PAIR __WG_NAME(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
__WG_BOTH float2 __WG_NAME(__, 22float2)(__WG_PAIR a) { return make_float2(a.x, a.y); }
__WG_BOTH __WG_ONE __WG_NAME(__low2, )(__WG_PAIR a) { return a.x; }
__WG_BOTH __WG_ONE __WG_NAME(__high2, )(__WG_PAIR a) { return a.y; }
__WG_BOTH __WG_PAIR __WG_NAME(__low2, 2)(__WG_PAIR a) { return {a.x, a.x}; }
__WG_BOTH __WG_PAIR __WG_NAME(__high2, 2)(__WG_PAIR a) { return {a.y, a.y}; }
__WG_BOTH __WG_PAIR __WG_NAME(__lows2, 2)(__WG_PAIR a, __WG_PAIR b) { return {a.x, b.x}; }
__WG_BOTH __WG_PAIR __WG_NAME(__highs2, 2)(__WG_PAIR a, __WG_PAIR b) { return {a.y, b.y}; }
__WG_BOTH __WG_PAIR __lowhigh2highlow(__WG_PAIR a) { return {a.y, a.x}; }
__WG_BOTH float __low2float(__WG_PAIR a) { return a.x; }
__WG_BOTH float __high2float(__WG_PAIR a) { return a.y; }

// Arithmetic and comparisons

#define __WG_ON_PAIRS1(one, pair) \
  __WG_BOTH __WG_PAIR pair(__WG_PAIR a) { return {one(a.x), one(a.y)}; }
#define __WG_ON_PAIRS2(one, pair) \
  __WG_BOTH __WG_PAIR pair(__WG_PAIR a, __WG_PAIR b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define __WG_ARITHMETIC(one, pair, result)                  \
  __WG_BOTH __WG_ONE one(__WG_ONE first, __WG_ONE second) { \
    const float a = first, b = second;                      \
    return result;                                          \
  }                                                         \
  __WG_ON_PAIRS2(one, pair)
#define __WG_OPERATOR(op, one, pair)                                                  \
  __WG_ARITHMETIC(one, pair, a op b)                                                  \
  __WG_ARITHMETIC(one##_rn, pair##_rn, a op b)                                        \
  __WG_ARITHMETIC(one##_sat, pair##_sat, fminf(fmaxf(a op b, 0.0f), 1.0f))            \
  __WG_ARITHMETIC(operator op, operator op, a op b)                                   \
  __WG_BOTH __WG_ONE& operator op##=(__WG_ONE & a, __WG_ONE b) { return a = a op b; } \
  __WG_BOTH __WG_PAIR& operator op##=(__WG_PAIR & a, __WG_PAIR b) { return a = a op b; }
#define __WG_TEST(name, result)                               \
  __WG_BOTH bool __h##name(__WG_ONE first, __WG_ONE second) { \
    const float a = first, b = second;                        \
    return result;                                            \
  }                                                           \
  __WG_ON_PAIRS2(__h##name, __h##name##2)                     \
  __WG_BOTH bool __hb##name##2(__WG_PAIR a, __WG_PAIR b) {    \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);        \
  }
#define __WG_COMPARISON(op, name)                                                     \
  __WG_TEST(name, a op b && !__builtin_isunordered(a, b))                             \
  __WG_TEST(name##u, a op b || __builtin_isunordered(a, b))                           \
  __WG_BOTH bool operator op(__WG_ONE a, __WG_ONE b) { return (float)a op(float) b; } \
  __WG_BOTH bool operator op(__WG_PAIR a, __WG_PAIR b) { return a.x op b.x && a.y op b.y; }

// clang-format off
__WG_OPERATOR(+, __hadd, __hadd2) __WG_OPERATOR(-, __hsub, __hsub2)
__WG_OPERATOR(*, __hmul, __hmul2) __WG_OPERATOR(/, __hdiv, __h2div)
__WG_ARITHMETIC(__hmin_nan, __hmin2_nan, __builtin_isunordered(a, b) ? NAN : fminf(a, b))
__WG_ARITHMETIC(__hmax_nan, __hmax2_nan, __builtin_isunordered(a, b) ? NAN : fmaxf(a, b))
__WG_ARITHMETIC(__hmin, __hmin2, fminf(a, b)) __WG_ARITHMETIC(__hmax, __hmax2, fmaxf(a, b))
__WG_COMPARISON(==, eq) __WG_COMPARISON(!=, ne) __WG_COMPARISON(<, lt)
__WG_COMPARISON(<=, le) __WG_COMPARISON(>, gt) __WG_COMPARISON(>=, ge)

__WG_BOTH __WG_ONE __hneg(__WG_ONE a) { return -(float)a; }
__WG_BOTH __WG_ONE __habs(__WG_ONE a) { return fabsf(a); }
__WG_BOTH bool __hisnan(__WG_ONE a) { return a != a; }
__WG_BOTH int __hisinf(__WG_ONE a) { return __builtin_isinf_sign((float)a); }
__WG_BOTH __WG_ONE operator+(__WG_ONE a) { return a; }
__WG_BOTH __WG_ONE operator-(__WG_ONE a) { return __hneg(a); }
__WG_BOTH __WG_ONE& operator++(__WG_ONE& a) { return a += __WG_ONE(1.0f); }
__WG_BOTH __WG_ONE& operator--(__WG_ONE& a) { return a -= __WG_ONE(1.0f); }
__WG_BOTH __WG_ONE operator++(__WG_ONE& a, int) { const __WG_ONE old = a; ++a; return old; }
__WG_BOTH __WG_ONE operator--(__WG_ONE& a, int) { const __WG_ONE old = a; --a; return old; }
__WG_ON_PAIRS1(__hneg, __hneg2) __WG_ON_PAIRS1(__hneg, operator-) __WG_ON_PAIRS1(+, operator+)
__WG_ON_PAIRS1(__habs, __habs2) __WG_ON_PAIRS1(__hisnan, __hisnan2)
// clang-format on

#ifdef __CUDA__
#include "narrow_float_device.h"
#endif

#undef __WG_NARROW
#undef __WG_WORD
#undef __WG_FORMAT
#undef __WG_FRACTION_BITS
