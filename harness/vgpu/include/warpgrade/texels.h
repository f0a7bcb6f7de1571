// The types that a texture or surface can hold, and their channel formats.
#pragma once

#include "../texture_types.h"

template <class T>
struct __wg_texel {
  typedef T channel;
  enum { channels = 0 };
};

#define __WG_TEXEL(T, Channel, count) \
  template <>                         \
  struct __wg_texel<T> {              \
    typedef Channel channel;          \
    enum { channels = count };        \
  };
#define __WG_TEXELS(name, T) \
  __WG_TEXEL(T, T, 1) __WG_TEXEL(name##1, T, 1) __WG_TEXEL(name##2, T, 2) __WG_TEXEL(name##4, T, 4)

__WG_TEXEL(char, char, 1)
__WG_TEXELS(char, signed char)
__WG_TEXELS(uchar, unsigned char)
__WG_TEXELS(short, short)
__WG_TEXELS(ushort, unsigned short)
__WG_TEXELS(int, int)
__WG_TEXELS(uint, unsigned int)
__WG_TEXELS(float, float)
#undef __WG_TEXELS
#undef __WG_TEXEL

template <class T, int Channels>
struct __wg_format {
  __WG_HOST cudaChannelFormatDesc get() {
    typedef typename __wg_texel<T>::channel Channel;
    const int bits = 8 * sizeof(Channel);
    return cudaCreateChannelDesc(bits, Channels > 1 ? bits : 0, Channels > 2 ? bits : 0,
                                 Channels > 2 ? bits : 0,
                                 Channel(0.5) != 0 ? cudaChannelFormatKindFloat
                                 : Channel(-1) < 0 ? cudaChannelFormatKindSigned
                                                   : cudaChannelFormatKindUnsigned);
  }
};

/// As with nvcc, any other type compiles, and the call that is given its format fails.
template <class T>
struct __wg_format<T, 0> {
  __WG_HOST cudaChannelFormatDesc get() {
    return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
  }
};

template <class T>
__WG_HOST cudaChannelFormatDesc cudaCreateChannelDesc() {
  return __wg_format<T, __wg_texel<T>::channels>::get();
}

__WG_HOST cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat);
}
__WG_HOST cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return cudaCreateChannelDesc(16, 16, 0, 0, cudaChannelFormatKindFloat);
}
__WG_HOST cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return cudaCreateChannelDesc(16, 16, 16, 16, cudaChannelFormatKindFloat);
}
