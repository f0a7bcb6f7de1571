#pragma once

// Working on the ByteStates of a whole element at once.

#include <algorithm>
#include <optional>

#include "vgpu/device/core/memory.h"

namespace warpgrade::vgpu {

/// Calls `work` with a value of the unsigned type that has `bytes` bytes.
template <class Work>
void with_size(uint32_t bytes, Work work) {
  if (bytes == 4) return work(uint32_t{});
  if (bytes == 8) return work(uint64_t{});
  bytes == 2 ? work(uint16_t{}) : work(uint8_t{});
}

template <class Word>
constexpr Word in_each_byte(uint8_t state) {
  return static_cast<Word>(UINT64_MAX / 0xff * state);
}

template <class Word>
Word& states_at(Buffer& buffer, uint32_t offset) {
  return *reinterpret_cast<Word*>(buffer.state + offset);
}

/// How many of a buffer's bytes are in some state that makes a checker look at each access. When
/// none is, it need not. They are counted only once the looking has cost more than counting will.
class StateCount {
 public:
  /// Counts bytes whose state, under `mask`, is `value`.
  bool may_be_any(const Buffer& buffer, uint8_t mask, uint8_t value) {
    constexpr uint64_t kBytesCountedPerLook = 64;
    if (count_) return *count_ != 0;
    if (++looks_ * kBytesCountedPerLook < buffer.size) return true;
    count_ = std::count_if(buffer.state, buffer.state + buffer.size,
                           [&](uint8_t state) { return (state & mask) == value; });
    return *count_ != 0;
  }

  void subtract(uint64_t bytes) {
    if (count_) *count_ -= bytes;
  }

 private:
  uint64_t looks_ = 0;
  std::optional<uint64_t> count_;
};

}  // namespace warpgrade::vgpu
