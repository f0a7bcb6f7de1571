#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace warpgrade::vgpu {

inline constexpr int kWarpSize = 32;

/// One bit for each lane of a warp.
using Mask = uint32_t;
inline constexpr Mask kAllLanes = ~Mask{0};

constexpr Mask lane_bit(int lane) { return Mask{1} << lane; }
constexpr bool has_lane(Mask mask, int lane) { return ((mask >> lane) & 1) != 0; }
constexpr int first_lane(Mask mask) { return std::countr_zero(mask); }

/// Lets a vectorised loop test a mask without a variable shift, which SSE2 lacks.
alignas(64) inline constexpr auto kLaneBits = [] {
  std::array<Mask, kWarpSize> bits{};
  for (int lane = 0; lane < kWarpSize; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

/// `for (int lane : EachLane{mask})`
struct EachLane {
  Mask rest;

  int operator*() const { return first_lane(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator!=(const EachLane& other) const { return rest != other.rest; }
  EachLane begin() const { return *this; }
  static EachLane end() { return {0}; }
};

/// A 32-bit register of a whole warp. Narrower values sit in the low bits, a 64-bit register takes
/// two rows, and a predicate is a Mask in the first word of one.
struct alignas(64) Row {
  std::array<uint32_t, kWarpSize> lanes;
};

/// A row's index in its frame.
using Slot = uint32_t;

enum class Width : uint8_t { word, wide, predicate };

inline uint32_t* words(Row* rows, Slot slot) { return rows[slot].lanes.data(); }
inline uint64_t* wides(Row* rows, Slot slot) { return reinterpret_cast<uint64_t*>(rows + slot); }
inline Mask& predicate(Row* rows, Slot slot) { return rows[slot].lanes[0]; }

/// Sets the bits of `lanes` and leaves the others, whose threads may be on another path.
inline void blend(Mask& target, Mask value, Mask lanes) {
  target = (target & ~lanes) | (value & lanes);
}

}  // namespace warpgrade::vgpu
