#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "vgpu/device/check/reporter.h"
#include "vgpu/device/check/sync_order.h"

namespace warpgrade::vgpu {

/// Finds uses of shared memory that an asynchronous copy may still be filling.
///
/// A copy is over for the thread that issued it once that thread has waited for its batch, and for
/// others once they are ordered after that wait. If it was handed to an mbarrier instead, it is
/// over for a thread that has since passed that barrier.
class AsyncCopyChecker {
 public:
  AsyncCopyChecker(Reporter& reporter, const SyncOrder& order)
      : reporter_(reporter), order_(order) {}

  void begin_launch() { blocks_.clear(); }
  void on_block_start(const Context& context) { blocks_.erase(context.block->seat); }
  bool has_any() const { return !blocks_.empty(); }
  /// For a step at an mbarrier, `pending` is its address.
  void on_step(const Context& context, CopyStep step, int lane, uint32_t pending);
  void on_shared_access(const Context& context, const Access& access) {
    if (!blocks_.empty() || context.site(access.instruction->site).is_async) check(context, access);
  }

 private:
  /// Copies that one thread issued, and that end together.
  struct Batch {
    uint32_t thread = 0;
    uint32_t commits_before = 0;
    uint64_t ended_at = 0;  ///< zero while it is pending
    std::optional<uint32_t> barrier;
  };

  /// When each mbarrier was last passed, by its address.
  using Passes = std::unordered_map<uint32_t, uint64_t>;

  struct Thread {
    uint32_t commits = 0;
    Passes passes;
    std::vector<std::shared_ptr<Batch>> pending;
  };

  /// Four bytes of shared memory.
  struct Cell {
    std::shared_ptr<const Batch> batch;
    SiteId site = 0;
  };

  struct BlockCopies {
    std::vector<Thread> threads;
    std::vector<Cell> cells;
    Passes passes;  ///< by any thread
  };

  BlockCopies& copies_of(const Context& context);
  void check(const Context& context, const Access& access);
  bool is_over_for(const BlockCopies& copies, const Cell& cell, uint32_t thread) const;
  void report(const Context& context, const Access& access, int lane, const Cell& cell);

  Reporter& reporter_;
  const SyncOrder& order_;
  std::unordered_map<uint32_t, BlockCopies> blocks_;  ///< by seat; only those that copy
};

}  // namespace warpgrade::vgpu
