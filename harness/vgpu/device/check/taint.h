#pragma once

#include <algorithm>

#include "vgpu/device/core/lanes.h"

namespace warpgrade::vgpu {

/// Says of a value that it is set, or else where it came from. Where two meet, the higher wins, so
/// the top bit ranks them.
using Mark = uint16_t;
inline constexpr Mark kSet = 0;
inline constexpr Mark kNeverWritten = 1;  ///< in memory; reading it gives an origin
inline constexpr Mark kOriginBits = 0x3fff;
inline constexpr Mark kCarried = 0x4000;  ///< in global memory, where only a struct's copy took it
inline constexpr Mark kGrave = 0x8000;    ///< without it, a use is only worth a warning

/// The marks of a register's lanes.
struct Taint {
  Mask lanes = 0;    ///< those whose mark is not kSet
  Mask partial = 0;  ///< those of them in which only some bits are unset: see unset_bits.h
  std::array<Mark, kWarpSize> marks{};

  static Taint of(Mask lanes, Mark mark) {
    Taint taint;
    for (const int lane : EachLane{lanes}) taint.set(lane, mark);
    return taint;
  }

  void set(int lane, Mark mark) {
    marks[lane] = mark;
    blend(lanes, mark == kSet ? 0 : kAllLanes, lane_bit(lane));
  }

  Mask whole() const { return lanes & ~partial; }

  Taint only(Mask some) const {
    Taint part = *this;
    if ((lanes & ~some) == 0) return part;
    part.lanes &= some;
    part.partial &= some;
    for (int lane = 0; lane < kWarpSize; ++lane)
      part.marks[lane] = (some & kLaneBits[lane]) != 0 ? marks[lane] : kSet;
    return part;
  }

  Taint operator|(const Taint& other) const {
    Taint both = *this;
    both.lanes |= other.lanes;
    both.partial = both.lanes & ~(whole() | other.whole());
    for (int lane = 0; lane < kWarpSize; ++lane)
      both.marks[lane] = std::max(marks[lane], other.marks[lane]);
    return both;
  }
};

}  // namespace warpgrade::vgpu
