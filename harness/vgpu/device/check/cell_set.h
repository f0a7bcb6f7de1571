#pragma once

#include <algorithm>
#include <cstdint>

#include "vgpu/device/core/pages.h"

namespace warpgrade::vgpu {

/// A bit for each cell of a region. Ranges are [begin, end), and never empty.
class CellSet {
 public:
  bool is_open() const { return bits_.size() != 0; }

  /// Empties it, and makes room for `cells`.
  void open(size_t cells) {
    constexpr size_t kMostWipedBytes = 1 << 14;
    const size_t bytes = (cells / 64 + 1) * sizeof(uint64_t);
    if (bytes == bits_.size() && bytes < kMostWipedBytes) {
      std::fill_n(bits_.data(), bytes, std::byte{0});
    } else {
      bits_ = Pages(bytes);
    }
  }

  bool has(uint32_t cell) const {
    return (bits_.data<uint64_t>()[cell / 64] >> cell % 64 & 1) != 0;
  }

  bool has_all(uint32_t begin, uint32_t end) const {
    return fold(begin, end, [](uint64_t word, uint64_t mask) { return ~word & mask; }) == 0;
  }

  bool has_any(uint32_t begin, uint32_t end) const {
    return fold(begin, end, [](uint64_t word, uint64_t mask) { return word & mask; }) != 0;
  }

  /// Returns whether it had any of them.
  bool add(uint32_t begin, uint32_t end) {
    return fold(begin, end, [](uint64_t& word, uint64_t mask) {
             return std::exchange(word, word | mask) & mask;
           }) != 0;
  }

  /// Returns whether it lacked any of them.
  bool add_new(uint32_t begin, uint32_t end) {
    return fold(begin, end, [](uint64_t& word, uint64_t mask) {
             return ~std::exchange(word, word | mask) & mask;
           }) != 0;
  }

 private:
  template <class Visit>
  uint64_t fold(uint32_t begin, uint32_t end, Visit visit) const {
    uint64_t* word = bits_.data<uint64_t>() + begin / 64;
    uint64_t* const last = bits_.data<uint64_t>() + (end - 1) / 64;
    uint64_t mask = UINT64_MAX << begin % 64;
    uint64_t found = 0;
    for (; word != last; mask = UINT64_MAX) found |= visit(*word++, mask);
    return found | visit(*word, mask & UINT64_MAX >> (63 - (end - 1) % 64));
  }

  Pages bits_;
};

}  // namespace warpgrade::vgpu
