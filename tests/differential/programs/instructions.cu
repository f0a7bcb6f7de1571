// Every PTX instruction that computes a value, through inline PTX.

#include "probe.h"

// The tags name a register's C++ type, its constraint, and operand i.
#define TYPE_h u16
#define TYPE_r u32
#define TYPE_l u64
#define TYPE_f f32
#define TYPE_d f64
#define IN_h(i) "h"(in.of_u16[i])
#define IN_r(i) "r"(in.of_u32[i])
#define IN_l(i) "l"(in.of_u64[i])
#define IN_f(i) "f"(in.of_f32[i])
#define IN_d(i) "d"(in.of_f64[i])
#define IN_byte(i) "r"(in.of_u32[i] & 255)
#define IN_f16(i) "h"(in.of_f16[i])
#define IN_bf16(i) "h"(in.of_bf16[i])
#define IN_f16x2(i) "r"(in.of_f16[i] | u32(in.of_f16[(i + 1) % 3]) << 16)
#define IN_bf16x2(i) "r"(in.of_bf16[i] | u32(in.of_bf16[(i + 1) % 3]) << 16)

#define PTX(name, R, text, ...)               \
  {                                           \
    TYPE_##R result;                          \
    asm(text : "=" #R(result) : __VA_ARGS__); \
    probe.exact(name, result);                \
  }
#define OP1(op, R, A) PTX(op, R, op " %0, %1;", IN_##A(0))
#define OP2(op, R, A, B) PTX(op, R, op " %0, %1, %2;", IN_##A(0), IN_##B(1))
#define OP3(op, R, A, B, C) PTX(op, R, op " %0, %1, %2, %3;", IN_##A(0), IN_##B(1), IN_##C(2))
#define UNARY(op, T) OP1(op, T, T)
#define BINARY(op, T) OP2(op, T, T, T)
#define TERNARY(op, T) OP3(op, T, T, T, T)
#define PREDICATES(name, text, ...)                      \
  PTX(name, r,                                           \
      "{ .reg .pred p, q, c; setp.eq.u32 q, 0, 1; " text \
      " selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }",  \
      __VA_ARGS__)
#define SETP(op, T) PREDICATES(op, op " p, %1, %2;", IN_##T(0), IN_##T(1))

// clang-format off
#define SIGNED(EACH, op) EACH(op ".s16", h) EACH(op ".s32", r) EACH(op ".s64", l)
#define UNSIGNED(EACH, op) EACH(op ".u16", h) EACH(op ".u32", r) EACH(op ".u64", l)
#define INTEGERS(EACH, op) SIGNED(EACH, op) UNSIGNED(EACH, op)
#define BITS(EACH, op) EACH(op ".b16", h) EACH(op ".b32", r) EACH(op ".b64", l)
#define FLOATS(EACH, op) EACH(op ".f32", f) EACH(op ".ftz.f32", f) EACH(op ".f64", d)
#define ROUNDED(EACH, op) \
  FLOATS(EACH, op ".rn") FLOATS(EACH, op ".rz") FLOATS(EACH, op ".rm") FLOATS(EACH, op ".rp")

// PTX leaves division by zero open.
#define DIVIDE(op, T) \
  PTX(op, T, op " %0, %1, %2;", IN_##T(0), #T(TYPE_##T(TYPE_##T(in.of_u64[1]) ? in.of_u64[1] \
      : 5)))
#define SHIFT(op, T) OP2(op, T, T, r)
#define WIDE(sign) \
  OP2("mul.wide." sign "16", r, h, h) OP2("mul.wide." sign "32", l, r, r) \
  OP3("mad.wide." sign "16", r, h, h, r) OP3("mad.wide." sign "32", l, r, r, l) \
  BINARY("mul24.lo." sign "32", r) BINARY("mul24.hi." sign "32", r) \
  TERNARY("mad24.lo." sign "32", r) TERNARY("mad24.hi." sign "32", r) \
  TERNARY("dp4a." sign "32.s32", r) TERNARY("dp4a." sign "32.u32", r) \
  TERNARY("dp2a.lo." sign "32.s32", r) TERNARY("dp2a.hi." sign "32.u32", r) \
  OP1("bfind." sign "32", r, r) OP1("bfind." sign "64", r, l) \
  OP1("bfind.shiftamt." sign "32", r, r) \
  OP3("bfe." sign "32", r, r, byte, byte) OP3("bfe." sign "64", l, l, byte, byte)
#define CARRIED(first, second, third, type, T) \
  PTX(first "/" second type, T, \
      "{ .reg " type " t; " first type " t, %1, %2" third "; " second type " %0, %3, t" third "; }", IN_##T(0), IN_##T(1), IN_##T(2))
#define CARRIES(type, T) \
  CARRIED("add.cc", "addc", "", type, T) CARRIED("sub.cc", "subc", "", type, T) \
  CARRIED("mad.lo.cc", "madc.hi", ", %3", type, T)

__device__ __noinline__ void integers(Probe& probe, const Operands& in) {
  INTEGERS(BINARY, "add") INTEGERS(BINARY, "sub") INTEGERS(BINARY, "min") INTEGERS(BINARY, "max")
  INTEGERS(BINARY, "mul.lo") INTEGERS(BINARY, "mul.hi") INTEGERS(TERNARY, "mad.lo")
  INTEGERS(TERNARY, "mad.hi") INTEGERS(TERNARY, "sad") INTEGERS(DIVIDE, "div")
  INTEGERS(DIVIDE, "rem")
  SIGNED(UNARY, "neg") SIGNED(UNARY, "abs") WIDE("s") WIDE("u") CARRIES(".u32", r)
  CARRIES(".u64", l)
  BINARY("add.sat.s32", r) BINARY("sub.sat.s32", r) TERNARY("mad.hi.sat.s32", r)
}

__device__ __noinline__ void bits(Probe& probe, const Operands& in) {
  BITS(BINARY, "and") BITS(BINARY, "or") BITS(BINARY, "xor") BITS(UNARY, "not") BITS(UNARY, "cnot")
  BITS(SHIFT, "shl") INTEGERS(SHIFT, "shr")
  TERNARY("shf.l.wrap.b32", r) TERNARY("shf.l.clamp.b32", r) TERNARY("shf.r.wrap.b32", r)
  TERNARY("shf.r.clamp.b32", r)
  OP1("popc.b32", r, r) OP1("popc.b64", r, l) OP1("clz.b32", r, r) OP1("clz.b64", r, l)
  UNARY("brev.b32", r) UNARY("brev.b64", l) TERNARY("prmt.b32", r)
  TERNARY("prmt.b32.f4e", r) TERNARY("prmt.b32.b4e", r) TERNARY("prmt.b32.rc8", r)
  TERNARY("prmt.b32.ecl", r) TERNARY("prmt.b32.ecr", r) TERNARY("prmt.b32.rc16", r)
  PTX("lop3.b32", r, "lop3.b32 %0, %1, %2, %3, 0xca;", IN_r(0), IN_r(1), IN_r(2))
  PTX("fns.b32", r, "fns.b32 %0, %1, %2, %3;", IN_r(0), "r"(in.of_u32[1] % 32),
      "r"(in.of_u32[2] % 9 - 4))
  PTX("bfi.b32", r, "bfi.b32 %0, %1, %2, %3, %4;", IN_r(0), IN_r(1), IN_byte(2),
      "r"(in.of_u16[0] % 40))
  PTX("bfi.b64", l, "bfi.b64 %0, %1, %2, %3, %4;", IN_l(0), IN_l(1), IN_byte(2),
      "r"(in.of_u16[0] % 70))
  PTX("mov.pack2", l, "mov.b64 %0, {%1, %2};", IN_r(0), IN_r(1))
  PTX("mov.pack4", l, "mov.b64 %0, {%1, %2, %3, %1};", IN_h(0), IN_h(1), IN_h(2))
  PTX("mov.unpack", r, "{ .reg .b16 a, b, c, e; mov.b64 {a, b, c, e}, %1; mov.b32 %0, {e, b}; }",
      IN_l(0))
}

#define ORDERS(TYPES) \
  TYPES(SETP, "setp.eq") TYPES(SETP, "setp.ne") TYPES(SETP, "setp.lt") TYPES(SETP, "setp.le") \
  TYPES(SETP, "setp.gt") TYPES(SETP, "setp.ge")
#define JOINED(join) \
  PREDICATES("setp." join, "setp.gt.s32 c, %3, 7; setp.lt." join ".s32 p|q, %1, %2, !c;", IN_r(0), \
      IN_r(1), IN_r(2)) \
  PREDICATES(join ".pred", \
      "setp.gt.s32 c, %1, 7; setp.gt.s32 q, %2, 7; " join ".pred p, c, q; not.pred q, c;", \
      IN_r(0), IN_r(1))
#define TESTP(op, T) PREDICATES(op, op " p, %1;", IN_##T(0))
#define TESTS(test) TESTP("testp." test ".f32", f) TESTP("testp." test ".f64", d)
#define SELP(op, T) \
  PTX(op, T, "{ .reg .pred p; setp.gt.s32 p, %3, 7; " op " %0, %1, %2, p; }", IN_##T(0), \
      IN_##T(1), IN_r(2))

__device__ __noinline__ void comparisons(Probe& probe, const Operands& in) {
  ORDERS(INTEGERS) ORDERS(FLOATS)
  SETP("setp.lo.u32", r) SETP("setp.ls.u32", r) SETP("setp.hi.u32", r) SETP("setp.hs.u32", r)
  FLOATS(SETP, "setp.equ") FLOATS(SETP, "setp.neu") FLOATS(SETP, "setp.ltu")
  FLOATS(SETP, "setp.leu")
  FLOATS(SETP, "setp.gtu") FLOATS(SETP, "setp.geu") FLOATS(SETP, "setp.num")
  FLOATS(SETP, "setp.nan")
  SETP("setp.lt.f16", f16) SETP("setp.geu.f16", f16) JOINED("and") JOINED("or") JOINED("xor")
  PREDICATES("setp.le.f16x2", "setp.le.f16x2 p|q, %1, %2;", IN_f16x2(0), IN_f16x2(1))
  OP2("set.lt.u32.s32", r, r, r) OP2("set.ge.f32.f64", f, d, d) OP2("set.neu.s32.f32", r, f, f)
  OP2("set.lt.f16.f16", h, f16, f16) OP2("set.eq.f16x2.f16x2", r, f16x2, f16x2)
  BITS(SELP, "selp") SELP("selp.f32", f) SELP("selp.f64", d)
  OP3("slct.u32.s32", r, r, r, r) OP3("slct.u64.f32", l, l, l, f)
  OP3("slct.ftz.u32.f32", r, r, r, f)
  TESTS("finite") TESTS("infinite") TESTS("number") TESTS("notanumber") TESTS("normal")
  TESTS("subnormal")
}

#define APPROXIMATE(op, T, low, high, ulps, absolute) { \
  TYPE_##T result; \
  asm(op " %0, %1;" : "=" #T(result) : #T(TYPE_##T(__fma_rn(in.unit[0], high - low, low)))); \
  probe.close(op, result, ulps, absolute); }
#define QUOTIENT(op) { \
  f32 result; asm(op " %0, %1, %2;" : "=f"(result) : "f"(f32(in.unit[0])), "f"(f32(in.unit[1]))); \
  probe.close(op, result, 2); }

__device__ __noinline__ void floats(Probe& probe, const Operands& in) {
  ROUNDED(BINARY, "add") ROUNDED(BINARY, "sub") ROUNDED(BINARY, "mul") ROUNDED(BINARY, "div")
  ROUNDED(TERNARY, "fma")
  ROUNDED(UNARY, "sqrt") FLOATS(TERNARY, "mad.rn") FLOATS(UNARY, "rcp.rn") FLOATS(UNARY, "abs")
  FLOATS(UNARY, "neg")
  UNARY("rcp.rz.f32", f) UNARY("rcp.rm.f64", d) UNARY("rcp.rp.f32", f) FLOATS(BINARY, "min")
  FLOATS(BINARY, "max")
  BINARY("min.NaN.f32", f) BINARY("max.NaN.f32", f) BINARY("copysign.f32", f)
  BINARY("copysign.f64", d)
  BINARY("add.sat.f32", f) BINARY("mul.sat.f32", f) TERNARY("fma.rn.sat.f32", f)
  APPROXIMATE("rcp.approx.f32", f, -9.0, 9.0, 1, 0)
  APPROXIMATE("sqrt.approx.f32", f, 0.0, 99.0, 2, 0)
  APPROXIMATE("rsqrt.approx.f32", f, 0.0, 99.0, 2, 0)
  APPROXIMATE("rsqrt.approx.f64", d, 0.0, 99.0, 2, 0)
  APPROXIMATE("sin.approx.f32", f, -3.0, 3.0, 0, 5e-7f)
  APPROXIMATE("cos.approx.f32", f, -3.0, 3.0, 0, 5e-7f)
  APPROXIMATE("lg2.approx.f32", f, 0.0, 99.0, 2, 3e-7f)
  APPROXIMATE("ex2.approx.f32", f, -20.0, 20.0, 2, 0)
  APPROXIMATE("tanh.approx.f32", f, -4.0, 4.0, 0, 5e-4f) QUOTIENT("div.approx.f32")
  QUOTIENT("div.full.f32")
}

#define HALF1(op, type, R) OP1(op "." #type, R, type)
#define HALF2(op, type, R) OP2(op "." #type, R, type, type)
#define HALF3(op, type, R) OP3(op "." #type, R, type, type, type)
#define HALVES(EACH, op) EACH(op, f16, h) EACH(op, f16x2, r)
#define NARROW(EACH, op) HALVES(EACH, op) EACH(op, bf16, h) EACH(op, bf16x2, r)
#define NARROW_APPROXIMATE(op) { \
  u16 result; \
  asm(op " %0, %1;" : "=h"(result) : "h"(__half_as_ushort(__double2half(in.unit[0])))); \
  probe.close(op, __half2float(__ushort_as_half(result)), 0, 2e-3f); }

__device__ __noinline__ void halves(Probe& probe, const Operands& in) {
  HALVES(HALF2, "add") HALVES(HALF2, "sub") HALVES(HALF2, "mul") HALVES(HALF2, "add.ftz")
  HALVES(HALF2, "mul.sat")
  NARROW(HALF3, "fma.rn") NARROW(HALF3, "fma.rn.relu") HALVES(HALF3, "fma.rn.ftz.sat")
  NARROW(HALF1, "neg")
  NARROW(HALF1, "abs") NARROW(HALF2, "min") NARROW(HALF2, "max") NARROW(HALF2, "max.NaN")
  NARROW_APPROXIMATE("tanh.approx.f16") NARROW_APPROXIMATE("ex2.approx.f16")
}

#define TO_INTEGERS(op, from, A) \
  OP1(op ".s8" from, r, A) OP1(op ".u8" from, r, A) OP1(op ".s16" from, h, A) \
  OP1(op ".u16" from, h, A) \
  OP1(op ".s32" from, r, A) OP1(op ".u32" from, r, A) OP1(op ".s64" from, l, A) \
  OP1(op ".u64" from, l, A)
#define TO_WHOLE(op) \
  TO_INTEGERS(op, ".f32", f) TO_INTEGERS(op, ".f64", d) OP1(op ".s32.f16", r, f16) \
  OP1(op ".f32.f32", f, f) OP1(op ".f64.f64", d, d) OP1(op ".f16.f16", h, f16)
#define FROM_INTEGERS(op, R) \
  OP1(op ".s16", R, h) OP1(op ".s32", R, r) OP1(op ".u32", R, r) OP1(op ".s64", R, l) \
  OP1(op ".u64", R, l)
#define TO_REAL(op) \
  FROM_INTEGERS(op ".f32", f) FROM_INTEGERS(op ".f64", d) FROM_INTEGERS(op ".f16", h) \
  OP1(op ".f32.f64", f, d) OP1(op ".f16.f32", h, f)

__device__ __noinline__ void conversions(Probe& probe, const Operands& in) {
  TO_INTEGERS("cvt", ".s8", r) TO_INTEGERS("cvt", ".u8", r) TO_INTEGERS("cvt", ".s16", h)
  TO_INTEGERS("cvt", ".u16", h)
  TO_INTEGERS("cvt", ".s32", r) TO_INTEGERS("cvt", ".u32", r) TO_INTEGERS("cvt", ".s64", l)
  TO_INTEGERS("cvt", ".u64", l)
  OP1("cvt.sat.s8.s32", r, r) OP1("cvt.sat.u8.s32", r, r) OP1("cvt.sat.s16.u32", h, r)
  OP1("cvt.sat.u32.s64", r, l) OP1("cvt.sat.s32.u64", r, l) OP1("cvt.sat.u64.s32", l, r)
  TO_WHOLE("cvt.rni") TO_WHOLE("cvt.rzi") TO_WHOLE("cvt.rmi") TO_WHOLE("cvt.rpi")
  TO_REAL("cvt.rn") TO_REAL("cvt.rz") TO_REAL("cvt.rm") TO_REAL("cvt.rp")
  OP1("cvt.f64.f32", d, f) OP1("cvt.ftz.f64.f32", d, f) OP1("cvt.f32.f16", f, f16)
  OP1("cvt.f64.f16", d, f16)
  OP1("cvt.sat.f32.f32", f, f) OP1("cvt.rn.ftz.f32.f64", f, d) OP1("cvt.rpi.ftz.s32.f32", r, f)
  OP1("cvt.f32.bf16", f, bf16) OP1("cvt.rn.bf16.f32", h, f) OP1("cvt.rz.bf16.f32", h, f)
  OP1("cvt.rn.relu.f16.f32", h, f)
  OP2("cvt.rn.f16x2.f32", r, f, f) OP2("cvt.rn.bf16x2.f32", r, f, f)
  PTX("cvt.rn.f16.f64", h, "cvt.rn.f16.f64 %0, %1;", "d"(isnan(in.of_f64[0]) ? 0 : in.of_f64[0]))
}
// clang-format on

__device__ void run_cases(Probe& probe, const Operands& in) {
  integers(probe, in);
  bits(probe, in);
  comparisons(probe, in);
  floats(probe, in);
  halves(probe, in);
  conversions(probe, in);
}
