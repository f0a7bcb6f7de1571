#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace warpgrade::speed {

/// Spans of work from any number of streams, in any order.
class Timeline {
 public:
  void add(uint64_t start, uint64_t end) { spans_.emplace_back(start, end); }

  /// The time in which at least one span was running. Overlapping work is not charged twice, and
  /// the gaps that the host leaves between launches are not charged at all.
  uint64_t busy_time() {
    std::ranges::sort(spans_);
    uint64_t total = 0;
    uint64_t covered_until = 0;
    for (const auto& [start, end] : spans_) {
      if (end <= covered_until) continue;
      total += end - std::max(start, covered_until);
      covered_until = end;
    }
    return total;
  }

 private:
  std::vector<std::pair<uint64_t, uint64_t>> spans_;
};

}  // namespace warpgrade::speed
