/* char1 to double4, their make_ functions, and dim3. */
#pragma once

#include "host_defines.h"

/* Two and four elements are aligned to their whole size, up to 16 bytes. */
#define __WG_VECTORS(name, T)                                                            \
  typedef struct name##1 { T x; }                                                        \
  name##1;                                                                               \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; }                            \
  name##2;                                                                               \
  typedef struct name##3 { T x, y, z; }                                                  \
  name##3;                                                                               \
  typedef struct __align__(sizeof(T) > 4 ? 16 : 4 * sizeof(T)) name##4 { T x, y, z, w; } \
  name##4;                                                                               \
  __WG_BOTH name##1 make_##name##1(T x) {                                                \
    name##1 v = {x};                                                                     \
    return v;                                                                            \
  }                                                                                      \
  __WG_BOTH name##2 make_##name##2(T x, T y) {                                           \
    name##2 v = {x, y};                                                                  \
    return v;                                                                            \
  }                                                                                      \
  __WG_BOTH name##3 make_##name##3(T x, T y, T z) {                                      \
    name##3 v = {x, y, z};                                                               \
    return v;                                                                            \
  }                                                                                      \
  __WG_BOTH name##4 make_##name##4(T x, T y, T z, T w) {                                 \
    name##4 v = {x, y, z, w};                                                            \
    return v;                                                                            \
  }

__WG_VECTORS(char, signed char)
__WG_VECTORS(uchar, unsigned char)
__WG_VECTORS(short, short)
__WG_VECTORS(ushort, unsigned short)
__WG_VECTORS(int, int)
__WG_VECTORS(uint, unsigned int)
__WG_VECTORS(long, long)
__WG_VECTORS(ulong, unsigned long)
__WG_VECTORS(longlong, long long)
__WG_VECTORS(ulonglong, unsigned long long)
__WG_VECTORS(float, float)
__WG_VECTORS(double, double)
#undef __WG_VECTORS

/* CUDA 13 spells out the alignment of four 8-byte elements. */
#define __WG_ALIGNED(name, T, bytes)                                           \
  typedef struct __align__(bytes) name##4_##bytes##a { T x, y, z, w; }         \
  name##4_##bytes##a;                                                          \
  __WG_BOTH name##4_##bytes##a make_##name##4_##bytes##a(T x, T y, T z, T w) { \
    name##4_##bytes##a v = {x, y, z, w};                                       \
    return v;                                                                  \
  }
#define __WG_ALIGNMENTS(name, T) __WG_ALIGNED(name, T, 16) __WG_ALIGNED(name, T, 32)
__WG_ALIGNMENTS(long, long)
__WG_ALIGNMENTS(ulong, unsigned long)
__WG_ALIGNMENTS(longlong, long long)
__WG_ALIGNMENTS(ulonglong, unsigned long long)
__WG_ALIGNMENTS(double, double)
#undef __WG_ALIGNMENTS
#undef __WG_ALIGNED

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __WG_CONSTEXPR constexpr
#else
#define __WG_CONSTEXPR
#endif

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __WG_BOTH_MEMBER __WG_CONSTEXPR dim3(unsigned int nx = 1, unsigned int ny = 1,
                                       unsigned int nz = 1)
      : x(nx), y(ny), z(nz) {}
  __WG_BOTH_MEMBER __WG_CONSTEXPR dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  template <class Builtin, class = typename Builtin::__wg_builtin>
  __WG_DEVICE_MEMBER dim3(const Builtin& v) : x(v.x), y(v.y), z(v.z) {}
  __WG_BOTH_MEMBER operator uint3() const { return make_uint3(x, y, z); }
#endif
} dim3;
