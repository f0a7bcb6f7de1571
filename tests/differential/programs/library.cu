// The maths library and the intrinsics.

#include <cuComplex.h>
#include <cuda_bf16.h>

#include "probe.h"

/// A sample from [low, high). The first lanes get special values instead.
__device__ __noinline__ f64 sample(const Operands& in, int which, f64 low, f64 high) {
  const int special = (threadIdx.x + 2 * which) % 5;
  if (threadIdx.x >= 5) return __fma_rn(in.unit[which], high - low, low);
  return special < 3 ? special - 1.0 : special == 3 ? INFINITY : NAN;
}

// clang-format off
// Each bound is the one that CUDA documents for the function, plus the host library's own error.
#define MATHS1(name, low, high, ulps, absolute) \
  probe.close(#name "f", name##f(f32(sample(in, 0, low, high))), ulps, absolute); \
  probe.close(#name, name(sample(in, 0, low, high)), ulps, absolute * 1e-6f);
#define MATHS2(name, low, high, ulps) \
  probe.close(#name "f", name##f(f32(sample(in, 0, low, high)), f32(sample(in, 1, low, high))), \
      ulps); \
  probe.close(#name, name(sample(in, 0, low, high), sample(in, 1, low, high)), ulps);
#define BOTH(T, name, ...) \
  probe.close(#name, name(__VA_ARGS__), 4, sizeof(T) == 4 ? 3e-6f : 6e-12f);
#define OTHER_MATHS(T, f) { \
  const T x = in.unit[0] * 8, y = in.unit[1] * 8, z = in.unit[2] * 8, all[] = {x, y, z}; \
  T sine, cosine; \
  BOTH(T, jn##f, 3, x) BOTH(T, yn##f, 2, x + 1) BOTH(T, norm3d##f, x, y, z) \
  BOTH(T, rnorm3d##f, x, y, z) \
  BOTH(T, norm4d##f, x, y, z, x) BOTH(T, rnorm4d##f, x, y, z, x) BOTH(T, norm##f, 3, all) \
  BOTH(T, rnorm##f, 3, all) \
  sincos##f(x, &sine, &cosine); probe.close("sincos" #f ".sine", sine, 3); \
  probe.close("sincos" #f ".cosine", cosine, 3); \
  sincospi##f(x, &sine, &cosine); probe.close("sincospi" #f ".sine", sine, 3); \
  probe.close("sincospi" #f ".cosine", cosine, 3); }

__device__ __noinline__ void approximate_maths(Probe& probe, const Operands& in) {
  MATHS1(sin, -50, 50, 3, 0) MATHS1(cos, -50, 50, 3, 0) MATHS1(tan, -50, 50, 5, 0)
  MATHS1(sinpi, -9, 9, 3, 0)
  MATHS1(cospi, -9, 9, 3, 0) MATHS1(asin, -1, 1, 3, 0) MATHS1(acos, -1, 1, 3, 0)
  MATHS1(atan, -9, 9, 3, 0)
  MATHS1(sinh, -9, 9, 5, 0) MATHS1(cosh, -9, 9, 4, 0) MATHS1(tanh, -4, 4, 4, 0)
  MATHS1(asinh, -9, 9, 5, 0)
  MATHS1(acosh, 1, 99, 6, 0) MATHS1(atanh, -1, 1, 5, 0) MATHS1(exp, -50, 50, 3, 0)
  MATHS1(exp2, -50, 50, 3, 0)
  MATHS1(exp10, -20, 20, 3, 0) MATHS1(expm1, -2, 2, 2, 0) MATHS1(log, 0, 99, 2, 0)
  MATHS1(log2, 0, 99, 2, 0)
  MATHS1(log10, 0, 99, 4, 0) MATHS1(log1p, -1, 2, 2, 0) MATHS1(cbrt, -99, 99, 5, 0)
  MATHS1(rcbrt, -99, 99, 5, 0)
  MATHS1(rsqrt, 0, 99, 3, 0) MATHS1(erf, -3, 3, 3, 0) MATHS1(erfc, -3, 9, 10, 0)
  MATHS1(erfinv, -1, 1, 8, 0)
  MATHS1(erfcinv, 0, 2, 10, 0) MATHS1(erfcx, -2, 12, 16, 0) MATHS1(normcdf, -4, 4, 16, 0)
  MATHS1(normcdfinv, 0, 1, 12, 0)
  MATHS1(lgamma, 0, 30, 10, 0) MATHS1(tgamma, 0, 30, 16, 0) MATHS1(j0, -8, 8, 9, 3e-6f)
  MATHS1(j1, -8, 8, 9, 3e-6f)
  MATHS1(y0, 0, 8, 9, 3e-6f) MATHS1(y1, 0, 8, 9, 3e-6f) MATHS1(cyl_bessel_i0, -9, 9, 12, 0)
  MATHS1(cyl_bessel_i1, -9, 9, 12, 0)
  MATHS2(atan2, -9, 9, 4) MATHS2(pow, 0, 20, 5) MATHS2(hypot, -99, 99, 4) MATHS2(rhypot, -99, 99, 3)
  OTHER_MATHS(f32, f) OTHER_MATHS(f64, )

  const f32 x = in.unit[0] * 2, y = in.unit[1] * 2;
  probe.close("pow(float,int)", pow(x, 3), 5);
  probe.close("pow(int,int)", pow(3, int(threadIdx.x % 32)), 3);
  probe.close("__sinf", __sinf(x), 0, 5e-7f); probe.close("__cosf", __cosf(x), 0, 5e-7f);
  probe.close("__tanf", __tanf(x / 2), 0, 3e-6f); probe.close("__expf", __expf(x), 5);
  probe.close("__exp10f", __exp10f(x), 8); probe.close("__logf", __logf(x), 3, 4e-7f);
  probe.close("__log2f", __log2f(x), 2, 3e-7f); probe.close("__log10f", __log10f(x), 3, 1e-7f);
  probe.close("__powf", __powf(x, y), 16); probe.close("__fdividef", __fdividef(x, y), 2);
  const cuComplex quotient = cuCdivf(cuCmulf(make_cuComplex(x, y), make_cuComplex(y, 1)),
      make_cuComplex(2, x));
  probe.close("cuComplex", cuCabsf(cuCaddf(quotient, cuConjf(make_cuComplex(3, 1)))), 4);
}

#define EXACT_MATHS(T, f) { \
  const T x = in.of_##T[0], y = in.of_##T[1], small = fabs(x) < 1e9 ? x : 2.5; \
  const int n = int(in.of_u32[1] % 600) - 300; \
  int number = 0; T whole; \
  EXACT(sqrt##f, x); EXACT(fabs##f, x); EXACT(ceil##f, x); EXACT(floor##f, x); EXACT(trunc##f, x); \
  EXACT(rint##f, x); \
  EXACT(nearbyint##f, x); EXACT(round##f, x); EXACT(logb##f, x); EXACT(ilogb##f, x); \
  EXACT(lrint##f, small); \
  EXACT(llrint##f, small); EXACT(lround##f, small); EXACT(llround##f, small); \
  EXACT(fmin##f, x, y); EXACT(fmax##f, x, y); \
  EXACT(fdim##f, x, y); EXACT(fmod##f, x, y); EXACT(remainder##f, x, y); EXACT(copysign##f, x, y); \
  EXACT(nextafter##f, x, y); EXACT(fma##f, x, y, in.of_##T[2]); EXACT(ldexp##f, x, n); \
  EXACT(scalbn##f, x, n); \
  EXACT(scalbln##f, x, n); EXACT(frexp##f, x, &number); \
  probe.exact("frexp" #f ".exponent", number); \
  EXACT(modf##f, x, &whole); probe.exact("modf" #f ".whole", whole); \
  EXACT(remquo##f, small, T(0.75), &number); probe.exact("remquo" #f ".quotient", number % 8); \
  probe.exact("classify" #f, isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * signbit(x)); \
  probe.exact("min" #f, min(x, y)); probe.exact("max" #f, max(x, y)); \
  probe.exact("abs" #f, abs(x)); }
#define ROUNDINGS(name, ...) \
  EXACT(name##_rn, __VA_ARGS__); EXACT(name##_rz, __VA_ARGS__); EXACT(name##_ru, __VA_ARGS__); \
  EXACT(name##_rd, __VA_ARGS__);

__device__ __noinline__ void exact_maths(Probe& probe, const Operands& in) {
  EXACT_MATHS(f32, f) EXACT_MATHS(f64, )
  const f32 a = in.of_f32[0], b = in.of_f32[1];
  const f64 x = in.of_f64[0], y = in.of_f64[1];
  ROUNDINGS(__fadd, a, b) ROUNDINGS(__fsub, a, b) ROUNDINGS(__fmul, a, b) ROUNDINGS(__fdiv, a, b)
  ROUNDINGS(__frcp, a)
  ROUNDINGS(__fsqrt, a) ROUNDINGS(__fmaf, a, b, a) ROUNDINGS(__dadd, x, y) ROUNDINGS(__dsub, x, y)
  ROUNDINGS(__dmul, x, y)
  ROUNDINGS(__ddiv, x, y) ROUNDINGS(__drcp, x) ROUNDINGS(__dsqrt, x) ROUNDINGS(__fma, x, y, x)
  ROUNDINGS(__double2float, x)
  ROUNDINGS(__float2int, a) ROUNDINGS(__float2uint, a) ROUNDINGS(__float2ll, a)
  ROUNDINGS(__float2ull, a)
  ROUNDINGS(__double2int, x) ROUNDINGS(__double2uint, x) ROUNDINGS(__double2ll, x)
  ROUNDINGS(__double2ull, x)
  ROUNDINGS(__int2float, in.of_u32[0]) ROUNDINGS(__uint2float, in.of_u32[0])
  ROUNDINGS(__ll2float, in.of_u64[0])
  ROUNDINGS(__ull2float, in.of_u64[0]) ROUNDINGS(__ll2double, in.of_u64[0])
  ROUNDINGS(__ull2double, in.of_u64[0])
  EXACT(__saturatef, a); EXACT(__frsqrt_rn, a); EXACT(__float_as_int, a); EXACT(__double2hiint, x);
  EXACT(__double2loint, x); EXACT(__hiloint2double, in.of_u32[0], in.of_u32[1]);
}

#define SIMD(name) EXACT(name##2, a, b); EXACT(name##4, a, b);
#define SIMD_SIGNS(name) SIMD(name##s) SIMD(name##u)
#define SIMD_UNARY(name) EXACT(name##2, a); EXACT(name##4, a);

__device__ __noinline__ void integer_intrinsics(Probe& probe, const Operands& in) {
  const u32 a = in.of_u32[0], b = in.of_u32[1], c = in.of_u32[2];
  const u64 x = in.of_u64[0], y = in.of_u64[1];
  EXACT(__brev, a); EXACT(__brevll, x); EXACT(__clz, a); EXACT(__clzll, x); EXACT(__ffs, a);
  EXACT(__ffsll, x);
  EXACT(__popc, a); EXACT(__popcll, x); EXACT(__mul24, a, b); EXACT(__umul24, a, b);
  EXACT(__mulhi, a, b);
  EXACT(__umulhi, a, b); EXACT(__mul64hi, x, y); EXACT(__umul64hi, x, y); EXACT(__sad, a, b, c);
  EXACT(__usad, a, b, c);
  EXACT(__hadd, s32(a), s32(b)); EXACT(__rhadd, a, b); EXACT(__uhadd, a, b); EXACT(__urhadd, a, b);
  EXACT(__byte_perm, a, b, c); EXACT(__funnelshift_l, a, b, c); EXACT(__funnelshift_lc, a, b, c);
  EXACT(__funnelshift_r, a, b, c); EXACT(__funnelshift_rc, a, b, c);
  EXACT(__fns, a, b % 32, c % 9 - 4);
  EXACT(__dp4a, a, b, c); EXACT(__dp2a_lo, s32(a), s32(b), s32(c)); EXACT(__dp2a_hi, a, b, c);
  EXACT(abs, s32(a) | 1); EXACT(llabs, s64(x) | 1); EXACT(umin, a, b); EXACT(ullmax, x, y);
  EXACT(llmin, x, y);
  probe.exact("min(unsigned,int)", min(a, s32(b)));
  probe.exact("max(long,unsigned_long)", max(s64(x), y));
  SIMD(__vadd) SIMD(__vsub) SIMD(__vaddss) SIMD(__vaddus) SIMD(__vsubss) SIMD(__vsubus)
  SIMD(__vhaddu)
  SIMD(__vcmpeq) SIMD(__vcmpne) SIMD(__vseteq) SIMD(__vsetne) SIMD_SIGNS(__vavg)
  SIMD_SIGNS(__vabsdiff)
  SIMD_SIGNS(__vmax) SIMD_SIGNS(__vmin) SIMD_SIGNS(__vsad) SIMD_SIGNS(__vcmpge) SIMD_SIGNS(__vcmplt)
  SIMD_SIGNS(__vsetgt) SIMD_SIGNS(__vsetle) SIMD_UNARY(__vneg) SIMD_UNARY(__vnegss)
  SIMD_UNARY(__vabs) SIMD_UNARY(__vabsss)
}

#define NARROW(word, name, ...) probe.exact(#word "." #name, f32(name(__VA_ARGS__)));
#define NARROW_CLOSE(word, name, absolute) \
  probe.close(#word "." #name, f32(name(__double2##word(in.unit[0] + 0.5))), 0, absolute);
#define NARROW_CASES(word, type, step) { \
  const auto a = __ushort_as_##word(in.of_##type[0]), b = __ushort_as_##word(in.of_##type[1]), \
      c = __ushort_as_##word(in.of_##type[2]); \
  const auto pair = __halves2##word##2(a, b), other = __floats2##word##2_rn(in.of_f32[0], \
      in.of_f32[1]); \
  NARROW(word, __hadd, a, b) NARROW(word, __hsub, a, b) NARROW(word, __hmul, a, b) \
  NARROW(word, __hfma, a, b, c) \
  NARROW(word, __hadd_sat, a, b) NARROW(word, __hfma_relu, a, b, c) NARROW(word, __hmin, a, b) \
  NARROW(word, __hmax, a, b) \
  NARROW(word, __hneg, a) NARROW(word, __habs, a) NARROW(word, __hlt, a, b) \
  NARROW(word, __hne, a, b) NARROW(word, __hgeu, a, b) \
  NARROW(word, __hisinf, a) NARROW(word, __hisnan, a) NARROW(word, hceil, a) \
  NARROW(word, hrint, a) \
  NARROW(word, __float2##word, in.of_f32[0]) NARROW(word, __float2##word##_rd, in.of_f32[0]) \
  NARROW(word, __double2##word, in.of_f64[0]) NARROW(word, __int2##word##_rn, in.of_u32[0]) \
  NARROW(word, __uint2##word##_ru, in.of_u32[0]) NARROW(word, __##word##2int_rz, a) \
  NARROW(word, __low2float, __hmul2(pair, other)) \
  NARROW(word, __high2float, __hfma2(pair, other, pair)) \
  NARROW(word, __hble2, pair, other) \
  probe.exact(#word ".operators", f32(a < b ? a + b : -(a * c))); \
  probe.close(#word ".__hdiv", f32(__hdiv(__double2##word(in.unit[0]), \
      __double2##word(in.unit[1] + 1))), 0, step); \
  NARROW_CLOSE(word, hsqrt, step) NARROW_CLOSE(word, hrsqrt, step) NARROW_CLOSE(word, hrcp, step) \
  NARROW_CLOSE(word, hexp, 4 * step) NARROW_CLOSE(word, hlog, step) NARROW_CLOSE(word, hsin, step) }

__device__ __noinline__ void narrow_floats(Probe& probe, const Operands& in) {
  NARROW_CASES(half, f16, 0x1p-10f) NARROW_CASES(bfloat16, bf16, 0x1p-7f)
}  // clang-format on

__device__ void run_cases(Probe& probe, const Operands& in) {
  approximate_maths(probe, in);
  exact_maths(probe, in);
  integer_intrinsics(probe, in);
  narrow_floats(probe, in);
}
