// Integer intrinsics, and those that treat a word as two or four small numbers.
#pragma once

#include "../vector_types.h"
#include "ptx.h"

__WG_PTX1(__brev, "brev.b32", u32, u32)
__WG_PTX1(__brevll, "brev.b64", u64, u64)
__WG_PTX1(__clz, "clz.b32", s32, s32)
__WG_PTX1(__clzll, "clz.b64", s32, s64)
__WG_PTX1(__popc, "popc.b32", s32, u32)
__WG_PTX1(__popcll, "popc.b64", s32, u64)
__WG_PTX2(__mul24, "mul24.lo.s32", s32, s32)
__WG_PTX2(__umul24, "mul24.lo.u32", u32, u32)
__WG_PTX2(__mulhi, "mul.hi.s32", s32, s32)
__WG_PTX2(__umulhi, "mul.hi.u32", u32, u32)
__WG_PTX2(__mul64hi, "mul.hi.s64", s64, s64)
__WG_PTX2(__umul64hi, "mul.hi.u64", u64, u64)
__WG_PTX3(__sad, "sad.s32", u32, s32, u32)
__WG_PTX3(__usad, "sad.u32", u32, u32, u32)
__WG_PTX3(__funnelshift_l, "shf.l.wrap.b32", u32, u32, u32)
__WG_PTX3(__funnelshift_lc, "shf.l.clamp.b32", u32, u32, u32)
__WG_PTX3(__funnelshift_r, "shf.r.wrap.b32", u32, u32, u32)
__WG_PTX3(__funnelshift_rc, "shf.r.clamp.b32", u32, u32, u32)
__WG_PTX3(__wg_permute, "prmt.b32", u32, u32, u32)
__WG_PTX3(__dp4a, "dp4a.s32.s32", s32, s32, s32)
__WG_PTX3(__dp4a, "dp4a.u32.u32", u32, u32, u32)
__WG_PTX3(__dp2a_lo, "dp2a.lo.s32.s32", s32, s32, s32)
__WG_PTX3(__dp2a_lo, "dp2a.lo.u32.u32", u32, u32, u32)
__WG_PTX3(__dp2a_hi, "dp2a.hi.s32.s32", s32, s32, s32)
__WG_PTX3(__dp2a_hi, "dp2a.hi.u32.u32", u32, u32, u32)

#define __WG_PACKED_DOT(name, T, A, B)                                  \
  __WG_DEVICE T name(A a, B b, T c) {                                   \
    return name(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), c); \
  }
__WG_PACKED_DOT(__dp4a, int, char4, char4)
__WG_PACKED_DOT(__dp4a, unsigned, uchar4, uchar4)
__WG_PACKED_DOT(__dp2a_lo, int, short2, char4)
__WG_PACKED_DOT(__dp2a_lo, unsigned, ushort2, uchar4)
__WG_PACKED_DOT(__dp2a_hi, int, short2, char4)
__WG_PACKED_DOT(__dp2a_hi, unsigned, ushort2, uchar4)
#undef __WG_PACKED_DOT

__WG_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  return __wg_permute(x, y, selector & 0x7777);
}
__WG_DEVICE int __ffs(int x) { return 32 - __clz(x & (0u - x)); }
__WG_DEVICE int __ffsll(long long x) { return 64 - __clzll(x & (0ull - x)); }
__WG_DEVICE int __hadd(int x, int y) { return (int)(((long long)x + y) >> 1); }
__WG_DEVICE int __rhadd(int x, int y) { return (int)(((long long)x + y + 1) >> 1); }
__WG_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (unsigned)(((long long)x + y) >> 1); }
__WG_DEVICE unsigned __urhadd(unsigned x, unsigned y) {
  return (unsigned)(((long long)x + y + 1) >> 1);
}

/// The position of the |offset|th set bit of `mask`, counting from bit `base` in offset's
/// direction.
__WG_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : 0xffffffff;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned bit = base; bit < 32; bit += step) {
    if ((mask >> bit & 1) && (offset -= step) == 0) return bit;
  }
  return 0xffffffff;
}

// NAME2 works on halves and NAME4 on bytes. `result` is in terms of one pair of parts, a and b, and
// of the least and greatest value of a part, low and high.
#define __WG_PARTS(name, count, is_signed, result)                         \
  __WG_DEVICE unsigned name(unsigned x, unsigned y) {                      \
    const int bits = 32 / count, ones = (1 << bits) - 1;                   \
    const int low = is_signed ? -(1 << (bits - 1)) : 0, high = low + ones; \
    unsigned packed = 0;                                                   \
    for (int shift = 0; shift < 32; shift += bits) {                       \
      const int a = (int)(((x >> shift) - low) & ones) + low;              \
      const int b = (int)(((y >> shift) - low) & ones) + low;              \
      (void)high;                                                          \
      packed |= (unsigned)((result) & ones) << shift;                      \
    }                                                                      \
    return packed;                                                         \
  }
#define __WG_SIMD(name, is_signed, result) \
  __WG_PARTS(name##2, 2, is_signed, result) __WG_PARTS(name##4, 4, is_signed, result)
#define __WG_SIMD_SIGNS(name, result) \
  __WG_SIMD(name##s, true, result) __WG_SIMD(name##u, false, result)
#define __WG_SIMD_ORDER(name, op) \
  __WG_SIMD_SIGNS(__vcmp##name, -(a op b)) __WG_SIMD_SIGNS(__vset##name, a op b)
#define __WG_CLAMPED(value) ((value) < low ? low : (value) > high ? high : (value))

// clang-format off
__WG_SIMD(__vadd, false, a + b) __WG_SIMD(__vsub, false, a - b)
__WG_SIMD(__vaddss, true, __WG_CLAMPED(a + b)) __WG_SIMD(__vaddus, false, __WG_CLAMPED(a + b))
__WG_SIMD(__vsubss, true, __WG_CLAMPED(a - b)) __WG_SIMD(__vsubus, false, __WG_CLAMPED(a - b))
__WG_SIMD(__vhaddu, false, (a + b) >> 1) __WG_SIMD_SIGNS(__vavg, (a + b + (a + b >= 0)) >> 1)
__WG_SIMD_SIGNS(__vabsdiff, a > b ? a - b : b - a)
__WG_SIMD_SIGNS(__vmax, a > b ? a : b) __WG_SIMD_SIGNS(__vmin, a < b ? a : b)
__WG_SIMD(__vcmpeq, false, -(a == b)) __WG_SIMD(__vcmpne, false, -(a != b))
__WG_SIMD(__vseteq, false, a == b) __WG_SIMD(__vsetne, false, a != b)
__WG_SIMD_ORDER(ge, >=) __WG_SIMD_ORDER(gt, >) __WG_SIMD_ORDER(le, <=) __WG_SIMD_ORDER(lt, <)

#define __WG_SIMD_DERIVED(n, sum, ones)                                                           \
  __WG_DEVICE unsigned __vneg##n(unsigned x) { return __vsub##n(0, x); }                          \
  __WG_DEVICE unsigned __vnegss##n(unsigned x) { return __vsubss##n(0, x); }                      \
  __WG_DEVICE unsigned __vabs##n(unsigned x) { return __vabsdiffs##n(x, 0); }                     \
  __WG_DEVICE unsigned __vabsss##n(unsigned x) { return __vmaxs##n(x, __vnegss##n(x)); }          \
  __WG_DEVICE unsigned __vsads##n(unsigned x, unsigned y) { \
  return sum(__vabsdiffs##n(x, y), ones, 0u); } \
  __WG_DEVICE unsigned __vsadu##n(unsigned x, unsigned y) { \
  return sum(__vabsdiffu##n(x, y), ones, 0u); }
    // clang-format on
    __WG_SIMD_DERIVED(2, __dp2a_lo, 0x0101u) __WG_SIMD_DERIVED(4, __dp4a, 0x01010101u)

#undef __WG_SIMD_DERIVED
#undef __WG_CLAMPED
#undef __WG_SIMD_ORDER
#undef __WG_SIMD_SIGNS
#undef __WG_SIMD
#undef __WG_PARTS
