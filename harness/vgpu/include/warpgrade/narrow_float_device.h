// The part of narrow_float.h that only kernels have.

#define __WG_FUSED(suffix, modifier)                                             \
  __WG_DEVICE __WG_ONE __hfma##suffix(__WG_ONE a, __WG_ONE b, __WG_ONE c) {      \
    unsigned short bits;                                                         \
    asm("fma.rn." modifier __WG_FORMAT " %0, %1, %2, %3;"                        \
        : "=h"(bits)                                                             \
        : "h"(a.__x), "h"(b.__x), "h"(c.__x));                                   \
    return __WG_RAW{bits};                                                       \
  }                                                                              \
  __WG_DEVICE __WG_PAIR __hfma2##suffix(__WG_PAIR a, __WG_PAIR b, __WG_PAIR c) { \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};       \
  }

#define __WG_NARROW_MATHS(name)                                   \
  __WG_DEVICE __WG_ONE h##name(__WG_ONE a) { return name##f(a); } \
  __WG_DEVICE __WG_PAIR h2##name(__WG_PAIR a) { return {h##name(a.x), h##name(a.y)}; }

#define __WG_NARROW_INTEGER(name, T, suffix, mode)                                    \
  __WG_DEVICE __WG_TYPE_##T __WG_NAME(__, 2##name##suffix)(__WG_ONE a) {              \
    __WG_TYPE_##T whole;                                                              \
    asm("cvt." mode "." #T ".f32 %0, %1;" : "=" __WG_REG_##T(whole) : "f"((float)a)); \
    return whole;                                                                     \
  }                                                                                   \
  __WG_DEVICE __WG_ONE __WG_NAME(__##name##2, suffix)(__WG_TYPE_##T a) {              \
    return __WG_NAME(__float2, suffix)(__wg_to_odd_float(a));                         \
  }
#define __WG_NARROW_INTEGERS(suffix, mode)       \
  __WG_NARROW_INTEGER(short, s16, suffix, mode)  \
  __WG_NARROW_INTEGER(ushort, u16, suffix, mode) \
  __WG_NARROW_INTEGER(int, s32, suffix, mode)    \
  __WG_NARROW_INTEGER(uint, u32, suffix, mode)   \
  __WG_NARROW_INTEGER(ll, s64, suffix, mode)     \
  __WG_NARROW_INTEGER(ull, u64, suffix, mode)

#define __WG_NARROW_SHUFFLE(name, Lane)                                                        \
  __WG_DEVICE __WG_ONE name(unsigned mask, __WG_ONE a, Lane lane, int width = 32) {            \
    return __WG_RAW{(unsigned short)name(mask, (int)a.__x, lane, width)};                      \
  }                                                                                            \
  __WG_DEVICE __WG_PAIR name(unsigned mask, __WG_PAIR a, Lane lane, int width = 32) {          \
    return __builtin_bit_cast(__WG_PAIR, name(mask, __builtin_bit_cast(int, a), lane, width)); \
  }

#define __WG_NARROW_ATOMIC(T, Bits, format, reg)                      \
  __WG_DEVICE T atomicAdd(T* address, T value) {                      \
    Bits old;                                                         \
    asm volatile("atom.add.noftz." format " %0, [%1], %2;"            \
                 : "=" reg(old)                                       \
                 : "l"(address), reg(__builtin_bit_cast(Bits, value)) \
                 : "memory");                                         \
    return __builtin_bit_cast(T, old);                                \
  }

// clang-format off
__WG_FUSED(, "") __WG_FUSED(_sat, "sat.") __WG_FUSED(_relu, "relu.")
__WG_NARROW_MATHS(ceil) __WG_NARROW_MATHS(floor) __WG_NARROW_MATHS(rint) __WG_NARROW_MATHS(trunc)
__WG_NARROW_MATHS(sqrt) __WG_NARROW_MATHS(rsqrt) __WG_NARROW_MATHS(sin) __WG_NARROW_MATHS(cos)
__WG_NARROW_MATHS(exp) __WG_NARROW_MATHS(exp2) __WG_NARROW_MATHS(exp10) __WG_NARROW_MATHS(tanh)
__WG_NARROW_MATHS(log) __WG_NARROW_MATHS(log2) __WG_NARROW_MATHS(log10)
__WG_NARROW_INTEGERS(_rn, "rni") __WG_NARROW_INTEGERS(_rz, "rzi")
__WG_NARROW_INTEGERS(_ru, "rpi") __WG_NARROW_INTEGERS(_rd, "rmi")
__WG_NARROW_SHUFFLE(__shfl_sync, int) __WG_NARROW_SHUFFLE(__shfl_xor_sync, int)
__WG_NARROW_SHUFFLE(__shfl_up_sync, unsigned) __WG_NARROW_SHUFFLE(__shfl_down_sync, unsigned)
__WG_NARROW_ATOMIC(__WG_ONE, unsigned short, __WG_FORMAT, "h")
__WG_NARROW_ATOMIC(__WG_PAIR, unsigned, __WG_FORMAT "x2", "r")

__WG_DEVICE __WG_ONE hrcp(__WG_ONE a) { return 1 / (float)a; }
__WG_DEVICE __WG_PAIR h2rcp(__WG_PAIR a) { return {hrcp(a.x), hrcp(a.y)}; }
// clang-format on
