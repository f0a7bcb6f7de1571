// Macros that define a function as one PTX instruction. R, A, B and C are the short names of the
// result's and the operands' types, which give both the C++ type and the register constraint.
#pragma once

#include "../host_defines.h"

#define __WG_TYPE_s16 short
#define __WG_TYPE_u16 unsigned short
#define __WG_TYPE_s32 int
#define __WG_TYPE_u32 unsigned int
#define __WG_TYPE_s64 long long
#define __WG_TYPE_u64 unsigned long long
#define __WG_TYPE_f32 float
#define __WG_TYPE_f64 double
#define __WG_REG_s16 "h"
#define __WG_REG_u16 "h"
#define __WG_REG_s32 "r"
#define __WG_REG_u32 "r"
#define __WG_REG_s64 "l"
#define __WG_REG_u64 "l"
#define __WG_REG_f32 "f"
#define __WG_REG_f64 "d"

#define __WG_PTX1(name, op, R, A)                               \
  __WG_DEVICE __WG_TYPE_##R name(__WG_TYPE_##A a) {             \
    __WG_TYPE_##R r;                                            \
    asm(op " %0, %1;" : "=" __WG_REG_##R(r) : __WG_REG_##A(a)); \
    return r;                                                   \
  }

#define __WG_PTX2(name, op, R, A)                                                    \
  __WG_DEVICE __WG_TYPE_##R name(__WG_TYPE_##A a, __WG_TYPE_##A b) {                 \
    __WG_TYPE_##R r;                                                                 \
    asm(op " %0, %1, %2;" : "=" __WG_REG_##R(r) : __WG_REG_##A(a), __WG_REG_##A(b)); \
    return r;                                                                        \
  }

#define __WG_PTX3(name, op, R, A, C)                                                  \
  __WG_DEVICE __WG_TYPE_##R name(__WG_TYPE_##A a, __WG_TYPE_##A b, __WG_TYPE_##C c) { \
    __WG_TYPE_##R r;                                                                  \
    asm(op " %0, %1, %2, %3;"                                                         \
        : "=" __WG_REG_##R(r)                                                         \
        : __WG_REG_##A(a), __WG_REG_##A(b), __WG_REG_##C(c));                         \
    return r;                                                                         \
  }
