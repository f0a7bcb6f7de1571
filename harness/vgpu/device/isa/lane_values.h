#pragma once

// Moving values between rows and memory. No way of doing so touches a byte that no lane names, so
// none needs to know the bounds.

#include <cstring>

#include "vgpu/device/core/lane_pattern.h"
#include "vgpu/device/isa/lanewise.h"

namespace warpgrade::vgpu {

template <class T>
[[gnu::always_inline]] inline Stored<T> value_at(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): a signed load extends the sign
  return static_cast<Stored<T>>(value);
}

template <class T>
[[gnu::always_inline]] inline void put_value(std::byte* bytes, Stored<T> stored) {
  const auto value = static_cast<T>(stored);
  std::memcpy(bytes, &value, sizeof value);
}

template <class T>
[[gnu::always_inline]] inline Stored<T>* lanes_of(Row* rows, Slot slot) {
  return reinterpret_cast<Stored<T>*>(rows + slot);
}

/// g++ would copy 16 bytes at a time, and a wider read of those must wait until they reach the
/// cache.
[[gnu::always_inline]] inline void copy_32_bytes(void* to, const void* from) {
  using Vector [[gnu::vector_size(32), gnu::aligned(1)]] = uint32_t;
  *static_cast<Vector*>(to) = *static_cast<const Vector*>(from);
}

/// `load`'s values, each `offsets[lane]` past `bytes`, where the lanes lie as `eights` says.
template <class T>
[[gnu::always_inline]] inline void read_lanes(const Instruction& load, Row* rows, Mask lanes,
                                              const std::byte* bytes, const uint32_t* offsets,
                                              LanePattern::Eights eights) {
  Stored<T>* values = lanes_of<T>(rows, load.results[0]);
  if (eights == LanePattern::Eights::same && load.elements == 1) {
#pragma GCC unroll 4
    for (int lane = 0; lane < kWarpSize; lane += 8) {
      const Stored<T> value = value_at<T>(bytes + offsets[lane]);
      for (int i = 0; i < 8; ++i) values[lane + i] = value;
    }
  } else if (eights == LanePattern::Eights::consecutive && load.elements == 1 && sizeof(T) >= 4) {
#pragma GCC unroll 8
    for (int lane = 0; lane < kWarpSize; lane += 32 / sizeof(T))
      copy_32_bytes(values + lane, bytes + offsets[lane]);
  } else {
#pragma GCC unroll 1
    for (int i = 0; i < load.elements; ++i, bytes += sizeof(T)) {
      values = lanes_of<T>(rows, load.results[i]);
      if (lanes == kAllLanes) {
#pragma GCC unroll 8
        for (int lane = 0; lane < kWarpSize; ++lane)
          values[lane] = value_at<T>(bytes + offsets[lane]);
      } else {
        for (const int lane : EachLane{lanes}) values[lane] = value_at<T>(bytes + offsets[lane]);
      }
    }
  }
}

template <class T>
[[gnu::always_inline]] inline void write_lanes(const Instruction& store, Row* rows, Mask lanes,
                                               std::byte* bytes, const uint32_t* offsets,
                                               LanePattern::Eights eights) {
  if (eights == LanePattern::Eights::consecutive && store.elements == 1 && sizeof(T) >= 4) {
    const Stored<T>* values = lanes_of<T>(rows, store.sources[1]);
#pragma GCC unroll 8
    for (int lane = 0; lane < kWarpSize; lane += 32 / sizeof(T))
      copy_32_bytes(bytes + offsets[lane], values + lane);
    return;
  }
  for (int i = 0; i < store.elements; ++i, bytes += sizeof(T)) {
    const Stored<T>* values = lanes_of<T>(rows, store.sources[1 + i]);
    for (const int lane : EachLane{lanes}) put_value<T>(bytes + offsets[lane], values[lane]);
  }
}

}  // namespace warpgrade::vgpu
