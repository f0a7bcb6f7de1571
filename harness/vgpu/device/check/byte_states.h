#pragma once

// Working on the ByteStates of a whole element at once.

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>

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

[[gnu::noinline]] inline uint64_t count_states(std::span<const uint8_t> all, uint8_t mask,
                                               uint8_t value) {
  // A stretch of fixed length, whose count fits a byte, makes the best vector code.
  constexpr uint64_t kStretch = 240;
  const uint8_t* states = all.data();
  uint64_t count = 0;
  for (uint64_t left = all.size() / kStretch; left > 0; --left, states += kStretch) {
    uint8_t some = 0;
    for (uint64_t i = 0; i < kStretch; ++i) some += (states[i] & mask) == value ? 1 : 0;
    count += some;
  }
  return count + std::count_if(states, states + all.size() % kStretch,
                               [&](uint8_t state) { return (state & mask) == value; });
}

using WordPair [[gnu::vector_size(16)]] = uint64_t;

/// Calls `work(word)` on words that together are the `Cell`s of the bytes that `access` touches.
/// A word is a reference to a uint64_t, of which only the low part may be in use, or to a WordPair.
/// Changes to it are kept, unless the cells are const.
template <class Cell, class Work>
[[gnu::always_inline]] inline void for_each_word(const Access& access, Cell* cells, Work work) {
  const auto visit = [&]<class Held, class Word>(Cell* at, Held, Word) {
    Held held;
    std::memcpy(&held, at, sizeof held);
    Word word = held;
    work(word);
    held = static_cast<Held>(word);
    if constexpr (!std::is_const_v<Cell>) std::memcpy(at, &held, sizeof held);
  };
  with_size(std::min<uint32_t>(access.size * sizeof(Cell), 8), [&]<class Part>(Part part) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a part may be one cell, or less
    constexpr size_t kInPart = std::max<size_t>(sizeof(Part) / sizeof(Cell), 1);
    constexpr ptrdiff_t kInPair = sizeof(WordPair) / sizeof(Cell);
    if (access.pattern == nullptr) {
      for (Cell *first = cells, *end = cells + access.size; first != end; first += kInPart) {
        for (const int lane : EachLane{access.lanes})
          visit(first + access.offsets[lane], part, uint64_t{});
      }
      return;
    }
    for (const LanePattern::Piece piece : access.pattern->pieces) {
      Cell* at = cells + access.lowest + piece.begin;
      Cell* const end = cells + access.lowest + piece.end;
      for (; end - at >= kInPair; at += kInPair) visit(at, WordPair{}, WordPair{});
      for (; at != end; at += kInPart) visit(at, part, uint64_t{});
    }
  });
}

/// Adds up the bytes of the words of one access, none of which is more than 1.
class ByteSum {
 public:
  void add(uint64_t word) { words_ += word; }
  void add(WordPair pair) { pairs_ += pair; }

  uint32_t total() const {
    constexpr uint64_t kEvenBytes = 0x00ff'00ff'00ff'00ff;
    const uint64_t bytes = words_ + pairs_[0] + pairs_[1];
    return ((bytes & kEvenBytes) + (bytes >> 8 & kEvenBytes)) * 0x0001'0001'0001'0001 >> 48;
  }

 private:
  uint64_t words_ = 0;
  WordPair pairs_{};
};

/// How many of a buffer's bytes are in some state that makes a checker look at each access. When
/// none is, it need not. They are counted only once the looking has cost more than counting will.
class StateCount {
 public:
  /// Counts bytes whose state, under `mask`, is `value`.
  bool may_be_any(const Buffer& buffer, uint8_t mask, uint8_t value) {
    constexpr uint64_t kBytesCountedPerLook = 100;
    if (count_) return *count_ != 0;
    if (++looks_ * kBytesCountedPerLook < buffer.size) return true;
    count_ = count_states({buffer.state, buffer.size}, mask, value);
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
