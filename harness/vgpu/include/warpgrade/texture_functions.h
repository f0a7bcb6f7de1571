// Fetching from textures, and reading and writing surfaces.
//
// The instructions wg.tex and wg.texel are the virtual GPU's own. The second gives the address of a
// surface's element, or null where there is none, so that the access itself is an ordinary one.
#pragma once

#include "texels.h"

template <class T>
__WG_DEVICE T __wg_from_channels(const unsigned (&words)[4]) {
  typedef typename __wg_texel<T>::channel Channel;
  static_assert(__wg_texel<T>::channels != 0, "a texture cannot give values of this type");
  struct {
    Channel of[__wg_texel<T>::channels];
  } value;
#pragma unroll
  for (int i = 0; i < __wg_texel<T>::channels; ++i)
    __builtin_memcpy(&value.of[i], &words[i], sizeof(Channel));
  return __builtin_bit_cast(T, value);
}

#define __WG_LIST(...) __VA_ARGS__
#define __WG_FETCH(name, shape, parameters, arguments, x, y, z, extra)                             \
  template <class T>                                                                               \
  __WG_DEVICE T name(cudaTextureObject_t texture, __WG_LIST parameters) {                          \
    unsigned words[4];                                                                             \
    asm volatile("wg.tex." shape " {%0, %1, %2, %3}, %4, %5, %6, %7, %8;"                          \
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                  \
                 : "l"(texture), "r"(__builtin_bit_cast(int, x)), "r"(__builtin_bit_cast(int, y)), \
                   "r"(__builtin_bit_cast(int, z)), "r"(extra)                                     \
                 : "memory");                                                                      \
    return __wg_from_channels<T>(words);                                                           \
  }                                                                                                \
  template <class T>                                                                               \
  __WG_DEVICE void name(T* to, cudaTextureObject_t texture, __WG_LIST parameters) {                \
    *to = name<T>(texture, __WG_LIST arguments);                                                   \
  }

// clang-format off
__WG_FETCH(tex1Dfetch, "element", (int x), (x), x, 0, 0, 0)
__WG_FETCH(tex1D, "1d", (float x), (x), x, 0, 0, 0)
__WG_FETCH(tex2D, "2d", (float x, float y), (x, y), x, y, 0, 0)
__WG_FETCH(tex3D, "3d", (float x, float y, float z), (x, y, z), x, y, z, 0)
__WG_FETCH(tex1DLayered, "1d", (float x, int layer), (x, layer), x, 0, 0, layer)
__WG_FETCH(tex2DLayered, "2d", (float x, float y, int layer), (x, y, layer), x, y, 0, layer)
__WG_FETCH(texCubemap, "cube", (float x, float y, float z), (x, y, z), x, y, z, 0)
__WG_FETCH(tex2Dgather, "gather", (float x, float y, int channel = 0), (x, y, channel), x, y, 0, channel)
// clang-format on

template <class T>
__WG_DEVICE T* __wg_texel_at(cudaSurfaceObject_t surface, int x, int y, int z,
                             cudaSurfaceBoundaryMode mode) {
  T* address;
  asm volatile("wg.texel %0, %1, %2, %3, %4, %5;"
               : "=l"(address)
               : "l"(surface), "r"(x), "r"(y), "r"(z), "r"((int)sizeof(T) << 8 | mode));
  return address;
}

#define __WG_BOUNDARY cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define __WG_SURFACE(name, parameters, y, z)                                                   \
  template <class T>                                                                           \
  __WG_DEVICE T name##read(cudaSurfaceObject_t surface, __WG_LIST parameters, __WG_BOUNDARY) { \
    const T* address = __wg_texel_at<T>(surface, x, y, z, mode);                               \
    return address ? *address : T();                                                           \
  }                                                                                            \
  template <class T>                                                                           \
  __WG_DEVICE void name##read(T* to, cudaSurfaceObject_t surface, __WG_LIST parameters,        \
                              __WG_BOUNDARY) {                                                 \
    const T* address = __wg_texel_at<T>(surface, x, y, z, mode);                               \
    *to = address ? *address : T();                                                            \
  }                                                                                            \
  template <class T>                                                                           \
  __WG_DEVICE void name##write(T value, cudaSurfaceObject_t surface, __WG_LIST parameters,     \
                               __WG_BOUNDARY) {                                                \
    if (T* address = __wg_texel_at<T>(surface, x, y, z, mode)) *address = value;               \
  }

__WG_SURFACE(surf1D, (int x), 0, 0)
__WG_SURFACE(surf2D, (int x, int y), y, 0)
__WG_SURFACE(surf3D, (int x, int y, int z), y, z)
__WG_SURFACE(surf1DLayered, (int x, int layer), 0, layer)
__WG_SURFACE(surf2DLayered, (int x, int y, int layer), y, layer)
#undef __WG_SURFACE
#undef __WG_BOUNDARY
#undef __WG_FETCH
#undef __WG_LIST
