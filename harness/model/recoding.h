#pragma once

// Whether one array is another in a simple disguise: scaled, shifted, converted or reversed. A
// kernel that only undoes such a disguise has not made the answer, unless that is the lab's task.
//
// An array is any function from an index to a number.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace warpgrade::model {

/// A few cells are looked at before all are, since nearly every pair differs at once. An odd stride
/// does not stay in one column of a matrix.
inline size_t stride_of_sample(size_t cells) { return (cells / 32) | 1; }

bool holds_for_each_cell(size_t cells, const auto& holds) {
  for (const size_t step : {stride_of_sample(cells), size_t{1}}) {
    for (size_t i = 0; i < cells; i += step) {
      if (!holds(i)) return false;
    }
  }
  return true;
}

/// How far a cell may be off: shares of its own size, and of how far the cells lie apart.
struct Slack {
  double of_cell = 0;
  double of_spread = 0;
};

/// Whether `to` is a * `from` + b. False too if the sampled cells are all alike.
bool is_linear_in(size_t cells, const auto& to, const auto& from, Slack slack) {
  size_t base = 0;
  size_t far = 0;
  const size_t stride = stride_of_sample(cells);
  for (size_t i = 0; i < cells; i += stride) {
    if (std::abs(to(i)) < std::abs(to(base))) base = i;
  }
  for (size_t i = 0; i < cells; i += stride) {
    if (std::abs(to(i) - to(base)) > std::abs(to(far) - to(base))) far = i;
  }
  const double rise = to(far) - to(base);
  const double slope = rise / (from(far) - from(base));
  if (!std::isfinite(slope) || slope == 0) return false;
  return holds_for_each_cell(cells, [&](size_t i) {
    const double error = to(i) - to(base) - slope * (from(i) - from(base));
    const double size = std::abs(to(i)) + std::abs(to(base)) + std::abs(slope * from(i));
    return std::abs(error) <= slack.of_cell * size + slack.of_spread * std::abs(rise);
  });
}

/// Whether the bits under `mask` differ by one exclusive or, sum or difference throughout.
bool is_keyed_from(size_t cells, const auto& to, const auto& from, uint64_t mask) {
  const auto is_constant = [&](auto key) {
    const uint64_t first = key(to(0), from(0));
    return holds_for_each_cell(
        cells, [&](size_t i) { return ((key(to(i), from(i)) ^ first) & mask) == 0; });
  };
  return is_constant([](uint64_t a, uint64_t b) { return a ^ b; }) ||
         is_constant([](uint64_t a, uint64_t b) { return a - b; }) ||
         is_constant([](uint64_t a, uint64_t b) { return a + b; });
}

/// Whether `follows` holds for `from`, forwards or backwards.
bool holds_either_way(size_t cells, const auto& from, const auto& follows) {
  return follows(from) || follows([&](size_t i) { return from(cells - 1 - i); });
}

}  // namespace warpgrade::model
