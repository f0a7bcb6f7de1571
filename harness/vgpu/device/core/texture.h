#pragma once

// A texture or surface object is the address of a buffer that holds one of these.

#include <array>
#include <cstdint>

namespace warpgrade::vgpu {

struct Texture {
  static constexpr uint64_t kMark = 0x5e1e7e47'0b1ec7ed;

  // Each in the order of CUDA's own enumeration.
  enum class Channel : uint8_t { integer, natural, real };
  enum class Edge : uint8_t { wrap, clamp, mirror, border };

  uint64_t mark = kMark;
  uint64_t address = 0;
  uint64_t pitch = 0;
  std::array<uint32_t, 3> size{1, 1, 1};  ///< in texels; layers count as depth
  std::array<float, 4> border{};
  std::array<Edge, 3> edges{};
  Channel channel = Channel::real;
  uint8_t channel_bytes = 4;
  uint8_t channels = 1;
  uint8_t interpolates = 0;
  uint8_t normalises_coordinates = 0;
  uint8_t normalises_values = 0;

  uint32_t texel_bytes() const { return channel_bytes * channels; }
};

}  // namespace warpgrade::vgpu
