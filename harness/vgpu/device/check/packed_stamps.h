#pragma once

#include <memory>
#include <span>

#include "vgpu/device/check/stamp.h"

namespace warpgrade::vgpu {

inline constexpr size_t kPageStamps = 512;

/// A page of stamps, compressed without loss.
///
/// Under regular access the steps from one cell's stamp to the next repeat: by one thread along a
/// warp, by one row every 16 cells of a tile, not at all within a float4. So the page is coded as
/// its steps, each either spelt out or copied from a few cells back. A page that neighbouring
/// threads filled takes some 20 bytes.
class PackedStamps {
 public:
  PackedStamps() = default;
  explicit PackedStamps(std::span<const Stamp, kPageStamps> stamps);

  bool empty() const { return code_ == nullptr; }
  size_t size() const;
  void unpack(std::span<Stamp, kPageStamps> stamps) const;

 private:
  std::unique_ptr<uint16_t[]> code_;  ///< its length, then the tokens
};

}  // namespace warpgrade::vgpu
