#pragma once

// What a texture unit works out: which texels a fetch blends, and what their bytes mean.

#include "vgpu/device/core/texture.h"

namespace warpgrade::vgpu {

struct Fetch {
  enum class Shape : uint8_t { element, line, plane, volume, cube, gather };

  Shape shape;
  std::array<uint32_t, 3> coordinates;  ///< the bits of floats, but an element's index is whole
  int32_t layer;
};

/// One of the texels of a fetch.
struct Tap {
  uint64_t address = 0;  ///< zero for the border, and for a texel that has no weight
  float weight = 1;
};

/// The bits of four floats, or of four integers.
using Channels = std::array<uint32_t, 4>;

/// A program can write to the buffer that holds a Texture, so the functions below need this to
/// hold.
bool is_sound(const Texture& texture);

uint32_t tap_count(const Texture& texture, Fetch::Shape shape);
Tap find_tap(const Texture& texture, const Fetch& fetch, uint32_t tap);
Channels unpack_texel(const Texture& texture, std::array<uint64_t, 2> bytes);
Channels border_channels(const Texture& texture);

}  // namespace warpgrade::vgpu
