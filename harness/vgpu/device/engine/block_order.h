#pragma once

#include <optional>
#include <set>

#include "vgpu/device/core/machine.h"

namespace warpgrade::vgpu {

/// Hands out each block of a grid once: in order, or for a survey out of turn.
class BlockOrder {
 public:
  explicit BlockOrder(const Triple& grid) : grid_(grid), total_(volume(grid)) {}

  uint64_t total() const { return total_; }
  uint64_t started() const { return next_ + ahead_.size(); }
  bool has_more() const { return started() < total_; }

  uint64_t take_next();
  /// False if the block has been started already.
  bool take(uint64_t number) { return number >= next_ && ahead_.insert(number).second; }

  /// Where guards go wrong: the last block, the other corners, and the middle of each side.
  std::vector<uint64_t> rim() const;
  /// The `index`th of a series whose every beginning covers the grid evenly.
  uint64_t spread(uint64_t index) const;

 private:
  Triple grid_;
  uint64_t total_;
  uint64_t next_ = 0;
  std::set<uint64_t> ahead_;
};

}  // namespace warpgrade::vgpu
