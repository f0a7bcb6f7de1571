#pragma once

#include <functional>
#include <vector>

#include "model/finding.h"

namespace warpgrade::vgpu {

/// Keeps each distinct finding once, with a count. Findings are the same when their kind, severity,
/// line and first related line are.
class FindingLog {
 public:
  /// `on_first` hears of each finding at once, so that a crash later on loses nothing.
  explicit FindingLog(std::function<void(const Finding&)> on_first = {})
      : on_first_(std::move(on_first)) {}

  /// Returns the finding's index, for `repeat`.
  size_t add(Finding finding);
  void repeat(size_t index, uint64_t times = 1) { findings_[index].count += times; }

  const std::vector<Finding>& findings() const { return findings_; }

 private:
  std::function<void(const Finding&)> on_first_;
  std::vector<Finding> findings_;
};

}  // namespace warpgrade::vgpu
