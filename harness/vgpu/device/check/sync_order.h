#pragma once

// Whether one access happens before another, judged from synchronisation alone.
//
// A single clock ticks at every event that can order threads, and each remembered access is stamped
// with it. An earlier access is ordered before the current one if it belongs to an earlier launch
// or to the same thread, if a barrier or a warp barrier that both threads passed lies between them,
// or if it was published: followed by a fence, then by an atomic or volatile write to a location
// that the current thread has since read. Where tracking that exactly would be costly, the answer
// leans to "ordered", so an approximation can miss a race but never invents one.

#include <unordered_map>
#include <vector>

#include "vgpu/device/check/stamp.h"
#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

class SyncOrder {
 public:
  void begin_launch();
  void on_block_start(const Block& block);
  void on_block_resume(const Block& block);
  void on_block_end();
  void on_barrier() { block_->last_barrier = ++now_; }
  void on_warp_sync(const Warp& warp, Mask lanes);
  void on_fence(FenceScope scope);
  /// An atomic or volatile access, through which threads may signal.
  void on_signal(const Context& context, const Access& access);

  uint64_t now() const { return now_; }
  uint64_t launch_start() const { return launch_start_; }
  /// The current block's start counts as a barrier.
  uint64_t last_barrier() const { return block_->last_barrier; }
  /// Accesses before this time were made by blocks that have finished.
  uint64_t oldest_start() const { return oldest_start_; }

  uint64_t block_of(Stamp stamp) const;
  bool is_from_this_block(Stamp stamp) const {
    return stamp.time() >= runs_.back().start ||
           (stamp.time() >= block_->start && block_of(stamp) == block_->number);
  }

  /// For an access of this launch. Ignores fences, so it may say no where `is_ordered` says yes.
  bool is_ordered_by_barriers(Stamp earlier, uint32_t thread) const {
    if (!is_from_this_block(earlier)) return false;
    if (earlier.time() < block_->last_barrier || earlier.thread() == thread) return true;
    if (earlier.thread() / kWarpSize != thread / kWarpSize) return false;
    const WarpOrder& warp = block_->warps[thread / kWarpSize];
    return earlier.time() < warp.all_synced ||
           (!warp.pairs.empty() &&
            earlier.time() < warp.pairs[thread % kWarpSize][earlier.thread() % kWarpSize]);
  }

  bool is_ordered(Stamp earlier, uint32_t thread) const {
    return is_ordered_by_barriers(earlier, thread) ||
           (!releases_.empty() && is_published(earlier, thread));
  }

 private:
  using LaneTimes = std::array<uint64_t, kWarpSize>;

  struct WarpOrder {
    uint64_t all_synced = 0;
    uint64_t any_synced = 0;
    /// [a][b]: lane b's accesses before this time are ordered before lane a. Empty until a part of
    /// the warp synchronises.
    std::vector<LaneTimes> pairs;
  };

  /// When a block's threads last read a location to which something was published.
  struct Acquired {
    uint64_t before_barrier = 0;  ///< known to the whole block
    uint64_t latest = 0;
    std::array<uint64_t, 32> by_warp{};
  };

  struct BlockOrder {
    uint64_t number = 0;
    uint64_t start = 0;
    uint64_t last_barrier = 0;
    uint64_t any_fence = 0;
    uint64_t device_fence = 0;
    /// When it last read a location whose writer had itself read some other signal.
    uint64_t relayed = 0;
    std::vector<WarpOrder> warps;
    std::unordered_map<uint64_t, Acquired> acquired;
  };

  /// A signal written after a fence, with the writer's view at the time.
  struct Release {
    uint64_t time;
    uint64_t location;
    uint64_t any_fence;
    uint64_t device_fence;
    uint64_t last_barrier;
    uint64_t warp_synced;
    uint32_t thread;
  };

  /// A stretch of time in which only one block ran.
  struct Run {
    uint64_t start;
    uint64_t block;
  };

  void acquire(uint64_t location, uint32_t warp);
  void release(uint64_t location, uint32_t thread);
  bool is_published(Stamp earlier, uint32_t thread) const;
  uint64_t time_of_acquiring(uint64_t location, uint32_t warp) const;

  uint64_t now_ = 1;
  uint64_t launch_start_ = 1;
  uint64_t oldest_start_ = 1;
  size_t running_ = 0;
  std::vector<Run> runs_;
  std::vector<BlockOrder> blocks_;  ///< by seat
  BlockOrder* block_ = nullptr;
  std::unordered_map<uint64_t, std::vector<Release>> releases_;  ///< by block
  std::unordered_map<uint64_t, bool> is_relay_;                  ///< by location of any release
};

}  // namespace warpgrade::vgpu
