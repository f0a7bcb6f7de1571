/* Complex numbers as float2 and double2. */
#pragma once

#include <math.h>

#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef float2 cuComplex;
typedef double2 cuDoubleComplex;

#define __WG_COMPLEX(Z, T, f)                                                        \
  __WG_BOTH Z make_##Z(T real, T imaginary) { return make_##T##2(real, imaginary); } \
  __WG_BOTH T cuCreal##f(Z z) { return z.x; }                                        \
  __WG_BOTH T cuCimag##f(Z z) { return z.y; }                                        \
  __WG_BOTH T cuCabs##f(Z z) { return hypot##f(z.x, z.y); }                          \
  __WG_BOTH Z cuConj##f(Z z) { return make_##Z(z.x, -z.y); }                         \
  __WG_BOTH Z cuCadd##f(Z a, Z b) { return make_##Z(a.x + b.x, a.y + b.y); }         \
  __WG_BOTH Z cuCsub##f(Z a, Z b) { return make_##Z(a.x - b.x, a.y - b.y); }         \
  __WG_BOTH Z cuCmul##f(Z a, Z b) {                                                  \
    return make_##Z(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                   \
  }                                                                                  \
  __WG_BOTH Z cuCfma##f(Z a, Z b, Z c) { return cuCadd##f(cuCmul##f(a, b), c); }     \
  __WG_BOTH Z cuCdiv##f(Z a, Z b) {                                                  \
    const T length = cuCabs##f(b);                                                   \
    const Z turned = cuCmul##f(a, make_##Z(b.x / length, -b.y / length));            \
    return make_##Z(turned.x / length, turned.y / length);                           \
  }
__WG_COMPLEX(cuFloatComplex, float, f)
__WG_COMPLEX(cuDoubleComplex, double, )
#undef __WG_COMPLEX

__WG_BOTH cuComplex make_cuComplex(float real, float imaginary) {
  return make_float2(real, imaginary);
}
__WG_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
  return make_double2(z.x, z.y);
}
__WG_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return make_float2((float)z.x, (float)z.y);
}
