#pragma once

// Working on the ByteStates of a whole element at once.

#include <algorithm>
#include <cstring>
#include <optional>

#include "vgpu/device/core/observer.h"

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

[[gnu::noinline]] inline uint64_t count_states(const Buffer& buffer, uint8_t mask, uint8_t value) {
  // A stretch of fixed length, whose count fits a byte, makes the best vector code.
  constexpr uint64_t kStretch = 240;
  const uint8_t* states = buffer.state;
  uint64_t count = 0;
  for (uint64_t left = buffer.size / kStretch; left > 0; --left, states += kStretch) {
    uint8_t some = 0;
    for (uint64_t i = 0; i < kStretch; ++i) some += (states[i] & mask) == value ? 1 : 0;
    count += some;
  }
  return count + std::count_if(states, states + buffer.size % kStretch,
                               [&](uint8_t state) { return (state & mask) == value; });
}

/// Calls `work(word)` on words that together are the `Cell`s of the bytes that `access` touches.
/// A word is a reference to an unsigned integer of any size.
template <class Cell, class Work>
[[gnu::always_inline]] inline void for_each_word(const Access& access, Cell* cells, Work work) {
  auto* const bytes = reinterpret_cast<uint8_t*>(cells);
  const uint32_t size = access.size * sizeof(Cell);
  with_size(std::min(size, 8U), [&]<class Word>(Word) {
    if (access.pattern == nullptr) {
      for (uint32_t part = 0; part < size; part += sizeof(Word)) {
        for (const int lane : EachLane{access.lanes})
          work(
              *reinterpret_cast<Word*>(bytes + size_t{access.offsets[lane]} * sizeof(Cell) + part));
      }
      return;
    }
    for (const LanePattern::Piece piece : access.pattern->pieces) {
      uint8_t* at = bytes + size_t{access.lowest + piece.begin} * sizeof(Cell);
      const uint8_t* const end = bytes + size_t{access.lowest + piece.end} * sizeof(Cell);
      for (; end - at >= 8; at += 8) {
        uint64_t word = 0;
        std::memcpy(&word, at, sizeof word);
        work(word);
        std::memcpy(at, &word, sizeof word);
      }
      for (; at != end; at += sizeof(Word)) work(*reinterpret_cast<Word*>(at));
    }
  });
}

/// How many of a buffer's bytes are in some state that makes a checker look at each access. When
/// none is, it need not. They are counted only once the looking has cost more than counting will.
class StateCount {
 public:
  /// Counts bytes whose state, under `mask`, is `value`.
  bool may_be_any(const Buffer& buffer, uint8_t mask, uint8_t value) {
    constexpr uint64_t kBytesCountedPerLook = 100;
    if (count_) return *count_ != 0;
    if (++looks_ * kBytesCountedPerLook < buffer.size) return true;
    count_ = count_states(buffer, mask, value);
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
