// Floating-point intrinsics: chosen roundings, conversions, and the fast approximations.
#pragma once

#include "ptx.h"

// `suffix` ends the function's name, and `mode` is PTX's word for the same rounding.
#define __WG_ROUNDED(suffix, mode)                                     \
  __WG_PTX2(__fadd_##suffix, "add." mode ".f32", f32, f32)             \
  __WG_PTX2(__fsub_##suffix, "sub." mode ".f32", f32, f32)             \
  __WG_PTX2(__fmul_##suffix, "mul." mode ".f32", f32, f32)             \
  __WG_PTX2(__fdiv_##suffix, "div." mode ".f32", f32, f32)             \
  __WG_PTX1(__frcp_##suffix, "rcp." mode ".f32", f32, f32)             \
  __WG_PTX1(__fsqrt_##suffix, "sqrt." mode ".f32", f32, f32)           \
  __WG_PTX3(__fmaf_##suffix, "fma." mode ".f32", f32, f32, f32)        \
  __WG_PTX3(__fmaf_ieee_##suffix, "fma." mode ".f32", f32, f32, f32)   \
  __WG_PTX2(__dadd_##suffix, "add." mode ".f64", f64, f64)             \
  __WG_PTX2(__dsub_##suffix, "sub." mode ".f64", f64, f64)             \
  __WG_PTX2(__dmul_##suffix, "mul." mode ".f64", f64, f64)             \
  __WG_PTX2(__ddiv_##suffix, "div." mode ".f64", f64, f64)             \
  __WG_PTX1(__drcp_##suffix, "rcp." mode ".f64", f64, f64)             \
  __WG_PTX1(__dsqrt_##suffix, "sqrt." mode ".f64", f64, f64)           \
  __WG_PTX3(__fma_##suffix, "fma." mode ".f64", f64, f64, f64)         \
  __WG_PTX1(__double2float_##suffix, "cvt." mode ".f32.f64", f32, f64) \
  __WG_CONVERSIONS(suffix, mode, int, s32)                             \
  __WG_CONVERSIONS(suffix, mode, uint, u32)                            \
  __WG_CONVERSIONS(suffix, mode, ll, s64)                              \
  __WG_CONVERSIONS(suffix, mode, ull, u64)

#define __WG_CONVERSIONS(suffix, mode, name, T)                             \
  __WG_PTX1(__float2##name##_##suffix, "cvt." mode "i." #T ".f32", T, f32)  \
  __WG_PTX1(__double2##name##_##suffix, "cvt." mode "i." #T ".f64", T, f64) \
  __WG_PTX1(__##name##2float_##suffix, "cvt." mode ".f32." #T, f32, T)      \
  __WG_PTX1(__##name##2double_##suffix, "cvt." mode ".f64." #T, f64, T)

__WG_ROUNDED(rn, "rn")
__WG_ROUNDED(rz, "rz")
__WG_ROUNDED(ru, "rp")
__WG_ROUNDED(rd, "rm")
#undef __WG_CONVERSIONS
#undef __WG_ROUNDED

__WG_PTX1(__sinf, "sin.approx.f32", f32, f32)
__WG_PTX1(__cosf, "cos.approx.f32", f32, f32)
__WG_PTX1(__tanhf, "tanh.approx.f32", f32, f32)
__WG_PTX1(__log2f, "lg2.approx.f32", f32, f32)
__WG_PTX1(__wg_fast_exp2, "ex2.approx.f32", f32, f32)
__WG_PTX1(__saturatef, "cvt.sat.f32.f32", f32, f32)
__WG_PTX2(__fdividef, "div.approx.f32", f32, f32)

__WG_DEVICE float __expf(float x) { return __wg_fast_exp2(x * 1.44269504f); }
__WG_DEVICE float __exp10f(float x) { return __wg_fast_exp2(x * 3.32192809f); }
__WG_DEVICE float __logf(float x) { return __log2f(x) * 0.693147181f; }
__WG_DEVICE float __log10f(float x) { return __log2f(x) * 0.301029996f; }
__WG_DEVICE float __powf(float x, float y) { return __wg_fast_exp2(y * __log2f(x)); }
__WG_DEVICE float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
__WG_DEVICE float __frsqrt_rn(float x) { return (float)(1 / __dsqrt_rn(x)); }
__WG_DEVICE void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}

__WG_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__WG_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__WG_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__WG_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__WG_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__WG_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__WG_DEVICE int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
__WG_DEVICE int __double2loint(double x) { return (int)__double_as_longlong(x); }
__WG_DEVICE double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(double, (unsigned long long)high << 32 | (unsigned)low);
}
