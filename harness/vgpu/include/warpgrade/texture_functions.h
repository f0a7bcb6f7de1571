// Fetching from textures, and reading and writing surfaces.
//
// The instructions wg.* are the virtual GPU's own. They work out addresses and weights, so that the
// accesses themselves are ordinary ones, which every check sees.
#pragma once

#include "texels.h"

struct __wg_tap {
  unsigned channels[4];
  float weight;
  unsigned taps;  ///< of the whole fetch
};

#define __WG_TAP(shape)                                                                  \
  struct __wg_##shape {                                                                  \
    __WG_DEVICE void find(const void*& address, unsigned& bytes, __wg_tap& tap,          \
                          cudaTextureObject_t texture, int x, int y, int z, int which) { \
      asm volatile("wg.tap." #shape " {%0, %1, %2, %3}, %4, %5, %6, %7, %8;"             \
                   : "=l"(address), "=f"(tap.weight), "=r"(bytes), "=r"(tap.taps)        \
                   : "l"(texture), "r"(x), "r"(y), "r"(z), "r"(which));                  \
    }                                                                                    \
  };
// clang-format off
__WG_TAP(element) __WG_TAP(line) __WG_TAP(plane) __WG_TAP(volume) __WG_TAP(cube) __WG_TAP(gather)
#undef __WG_TAP

template <class Shape>
    // clang-format on
    __WG_DEVICE __wg_tap
    __wg_read_tap(cudaTextureObject_t texture, int x, int y, int z, int which) {
  __wg_tap tap;
  const void* address;
  unsigned bytes;
  Shape::find(address, bytes, tap, texture, x, y, z, which);
  unsigned long long low = 0, high = 0;
  if (bytes == 4) {
    asm volatile("ld.global.u32 %0, [%1];" : "=l"(low) : "l"(address) : "memory");
  } else if (bytes == 1) {
    asm volatile("ld.global.u8 %0, [%1];" : "=l"(low) : "l"(address) : "memory");
  } else if (bytes == 16) {
    asm volatile("ld.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(low), "=l"(high)
                 : "l"(address)
                 : "memory");
  } else if (bytes == 8) {
    asm volatile("ld.global.u64 %0, [%1];" : "=l"(low) : "l"(address) : "memory");
  } else if (bytes == 2) {
    asm volatile("ld.global.u16 %0, [%1];" : "=l"(low) : "l"(address) : "memory");
  }
  asm volatile("wg.unpack {%0, %1, %2, %3}, %4, %5, %6, %7;"
               : "=r"(tap.channels[0]), "=r"(tap.channels[1]), "=r"(tap.channels[2]),
                 "=r"(tap.channels[3])
               : "l"(texture), "l"(low), "l"(high), "r"(bytes));
  return tap;
}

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

/// Only floats are ever blended.
template <class T, class Shape>
__WG_DEVICE T __wg_fetch(Shape, cudaTextureObject_t texture, int x, int y, int z, int layer) {
  __wg_tap first = __wg_read_tap<Shape>(texture, x, y, z, layer * 8);
  if (first.taps == 1) return __wg_from_channels<T>(first.channels);
  float sums[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) sums[i] = first.weight * __uint_as_float(first.channels[i]);
#pragma nounroll
  for (unsigned which = 1; which < first.taps; ++which) {
    const __wg_tap tap = __wg_read_tap<Shape>(texture, x, y, z, layer * 8 + which);
#pragma unroll
    for (int i = 0; i < 4; ++i) sums[i] += tap.weight * __uint_as_float(tap.channels[i]);
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) first.channels[i] = __float_as_uint(sums[i]);
  return __wg_from_channels<T>(first.channels);
}

/// One channel of four texels, anticlockwise from the bottom left.
template <class T>
__WG_DEVICE T __wg_fetch(__wg_gather, cudaTextureObject_t texture, int x, int y, int, int channel) {
  const int order[] = {2, 3, 1, 0};
  unsigned words[4];
#pragma unroll
  for (int i = 0; i < 4; ++i)
    words[i] = __wg_read_tap<__wg_gather>(texture, x, y, 0, order[i]).channels[channel];
  return __wg_from_channels<T>(words);
}

#define __WG_LIST(...) __VA_ARGS__
#define __WG_FETCH(name, shape, parameters, arguments, x, y, z, extra)                   \
  template <class T>                                                                     \
  __WG_DEVICE T name(cudaTextureObject_t texture, __WG_LIST parameters) {                \
    return __wg_fetch<T>(__wg_##shape(), texture, __builtin_bit_cast(int, x),            \
                         __builtin_bit_cast(int, y), __builtin_bit_cast(int, z), extra); \
  }                                                                                      \
  template <class T>                                                                     \
  __WG_DEVICE void name(T* to, cudaTextureObject_t texture, __WG_LIST parameters) {      \
    *to = name<T>(texture, __WG_LIST arguments);                                         \
  }

// clang-format off
__WG_FETCH(tex1Dfetch, element, (int x), (x), x, 0, 0, 0)
__WG_FETCH(tex1D, line, (float x), (x), x, 0, 0, 0)
__WG_FETCH(tex2D, plane, (float x, float y), (x, y), x, y, 0, 0)
__WG_FETCH(tex3D, volume, (float x, float y, float z), (x, y, z), x, y, z, 0)
__WG_FETCH(tex1DLayered, line, (float x, int layer), (x, layer), x, 0, 0, layer)
__WG_FETCH(tex2DLayered, plane, (float x, float y, int layer), (x, y, layer), x, y, 0, layer)
__WG_FETCH(texCubemap, cube, (float x, float y, float z), (x, y, z), x, y, z, 0)
__WG_FETCH(tex2Dgather, gather, (float x, float y, int channel = 0), (x, y, channel), x, y, 0, channel)
// clang-format on

template <class T>
__WG_DEVICE T* __wg_texel_at(cudaSurfaceObject_t surface, int x, int y, int z,
                             cudaSurfaceBoundaryMode mode) {
  T* address;
  asm volatile("wg.texel %0, %1, %2, %3, %4, %5;"
               : "=l"(address)
               : "l"(surface), "r"(x), "r"(y), "r"(z), "r"((int)sizeof(T) * 4 + mode));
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
