#pragma once

// Working on the ByteStates of a whole element at once.

#include "vgpu/core/memory.h"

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

}  // namespace warpgrade::vgpu
