/* Arithmetic on vectors of float, int and uint, element by element, under the names of NVIDIA's
   samples. These are plain functions, so that a scalar of another type converts. */
#pragma once

#include <cuda_runtime.h>
#include <math.h>
#include <stdlib.h>

typedef unsigned int uint;
typedef unsigned short ushort;

#define __WG_MATH inline __host__ __device__

#ifndef __CUDACC__
inline int min(int a, int b) { return b < a ? b : a; }
inline int max(int a, int b) { return a < b ? b : a; }
inline float rsqrtf(float a) { return 1 / sqrtf(a); }
#endif

/* clang-format off */
#define __WG_EACH2(f, g) f(x, g), f(y, g)
#define __WG_EACH3(f, g) __WG_EACH2(f, g), f(z, g)
#define __WG_EACH4(f, g) __WG_EACH3(f, g), f(w, g)
#define __WG_MAKE(T, n, f, g) { return make_##T##n(__WG_EACH##n(f, g)); }

#define __WG_SAME(m, g) g
#define __WG_CAST(m, T) (T)a.m
#define __WG_V_V(m, op) a.m op b.m
#define __WG_V_S(m, op) a.m op b
#define __WG_S_V(m, op) a op b.m
#define __WG_ONE(m, f) f(a.m)
#define __WG_TWO(m, f) f(a.m, b.m)
#define __WG_CLAMP_S(m, f) f(a.m, low, high)
#define __WG_CLAMP_V(m, f) f(a.m, low.m, high.m)

#define __WG_OPERATOR(T, n, op)                                                       \
  __WG_MATH T##n operator op(T##n a, T##n b) __WG_MAKE(T, n, __WG_V_V, op)            \
  __WG_MATH T##n operator op(T##n a, T b) __WG_MAKE(T, n, __WG_V_S, op)               \
  __WG_MATH T##n operator op(T a, T##n b) __WG_MAKE(T, n, __WG_S_V, op)               \
  __WG_MATH void operator op##=(T##n& a, T##n b) { a = a op b; }                      \
  __WG_MATH void operator op##=(T##n& a, T b) { a = a op b; }

#define __WG_VECTOR(T, n, least, most)                                                \
  __WG_MATH T##n make_##T##n(T a) __WG_MAKE(T, n, __WG_SAME, a)                       \
  __WG_OPERATOR(T, n, +) __WG_OPERATOR(T, n, -) __WG_OPERATOR(T, n, *)                \
  __WG_MATH T##n least(T##n a, T##n b) __WG_MAKE(T, n, __WG_TWO, __wg_least)          \
  __WG_MATH T##n most(T##n a, T##n b) __WG_MAKE(T, n, __WG_TWO, __wg_most)            \
  __WG_MATH T##n clamp(T##n a, T low, T high) __WG_MAKE(T, n, __WG_CLAMP_S, clamp)    \
  __WG_MATH T##n clamp(T##n a, T##n low, T##n high) __WG_MAKE(T, n, __WG_CLAMP_V, clamp)

#define __WG_FAMILY(T, least, most, smaller, larger)                                  \
  __WG_MATH T __wg_least(T a, T b) { return smaller; }                                \
  __WG_MATH T __wg_most(T a, T b) { return larger; }                                  \
  __WG_MATH T clamp(T a, T low, T high) { return __wg_most(low, __wg_least(a, high)); } \
  __WG_VECTOR(T, 2, least, most) __WG_VECTOR(T, 3, least, most) __WG_VECTOR(T, 4, least, most) \
  __WG_MATH T##2 make_##T##2(T##3 a) { return make_##T##2(a.x, a.y); }                \
  __WG_MATH T##3 make_##T##3(T##2 a, T z = 0) { return make_##T##3(a.x, a.y, z); }    \
  __WG_MATH T##3 make_##T##3(T##4 a) { return make_##T##3(a.x, a.y, a.z); }           \
  __WG_MATH T##4 make_##T##4(T##3 a, T w = 0) { return make_##T##4(a.x, a.y, a.z, w); } \
  __WG_MATH T dot(T##2 a, T##2 b) { return a.x * b.x + a.y * b.y; }                   \
  __WG_MATH T dot(T##3 a, T##3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }       \
  __WG_MATH T dot(T##4 a, T##4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

__WG_FAMILY(float, fminf, fmaxf, fminf(a, b), fmaxf(a, b))
__WG_FAMILY(int, min, max, b < a ? b : a, a < b ? b : a)
__WG_FAMILY(uint, min, max, b < a ? b : a, a < b ? b : a)

__WG_MATH float fracf(float a) { return a - floorf(a); }
__WG_MATH float smoothstep(float a, float b, float x) {
  const float t = clamp((x - a) / (b - a), 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}
#if __cplusplus < 202002L
__WG_MATH float lerp(float a, float b, float t) { return a + t * (b - a); }
#endif

#define __WG_SMOOTH(m, f) f(a.m, b.m, x.m)
#define __WG_OF_SIZE(n)                                                               \
  __WG_OPERATOR(float, n, /)                                                          \
  __WG_MATH float##n make_float##n(int##n a) __WG_MAKE(float, n, __WG_CAST, float)    \
  __WG_MATH float##n make_float##n(uint##n a) __WG_MAKE(float, n, __WG_CAST, float)   \
  __WG_MATH int##n make_int##n(uint##n a) __WG_MAKE(int, n, __WG_CAST, int)           \
  __WG_MATH int##n make_int##n(float##n a) __WG_MAKE(int, n, __WG_CAST, int)          \
  __WG_MATH uint##n make_uint##n(int##n a) __WG_MAKE(uint, n, __WG_CAST, uint)        \
  __WG_MATH float##n operator-(float##n a) __WG_MAKE(float, n, __WG_ONE, -)           \
  __WG_MATH int##n operator-(int##n a) __WG_MAKE(int, n, __WG_ONE, -)                 \
  __WG_MATH int##n abs(int##n a) __WG_MAKE(int, n, __WG_ONE, abs)           \
  __WG_MATH float##n fabs(float##n a) __WG_MAKE(float, n, __WG_ONE, fabsf)            \
  __WG_MATH float##n floorf(float##n a) __WG_MAKE(float, n, __WG_ONE, floorf)         \
  __WG_MATH float##n fracf(float##n a) __WG_MAKE(float, n, __WG_ONE, fracf)           \
  __WG_MATH float##n fmodf(float##n a, float##n b) __WG_MAKE(float, n, __WG_TWO, fmodf) \
  __WG_MATH float##n smoothstep(float##n a, float##n b, float##n x)                   \
      __WG_MAKE(float, n, __WG_SMOOTH, smoothstep)                                    \
  __WG_MATH float##n lerp(float##n a, float##n b, float t) { return a + t * (b - a); } \
  __WG_MATH float length(float##n a) { return sqrtf(dot(a, a)); }                     \
  __WG_MATH float##n normalize(float##n a) { return a * rsqrtf(dot(a, a)); }

__WG_OF_SIZE(2) __WG_OF_SIZE(3) __WG_OF_SIZE(4)

__WG_MATH float3 cross(float3 a, float3 b) {
  return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
__WG_MATH float3 reflect(float3 ray, float3 normal) { return ray - 2 * dot(normal, ray) * normal; }
