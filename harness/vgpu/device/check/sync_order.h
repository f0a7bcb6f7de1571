#pragma once

// Whether one access happens before another, judged from synchronisation alone.
//
// A single clock ticks at every event that can order threads, and each remembered access is stamped
// with it. An earlier access is ordered before the current one if it belongs to an earlier launch
// or to the same thread, if a barrier or a warp barrier that both threads passed lies between them,
// or if it was released and acquired (see signals.h). Where tracking that exactly would be costly,
// the answer leans to "ordered", so an approximation can miss a race but never invents one.

#include <vector>

#include "vgpu/device/check/signals.h"

namespace warpgrade::vgpu {

class SyncOrder {
 public:
  void begin_launch();
  void on_block_start(const Block& block);
  void on_block_resume(const Block& block);
  void on_block_end();
  void on_barrier();
  /// `orders_memory` holds for __syncwarp, and not for shuffles and votes.
  void on_meeting(const Warp& warp, Mask lanes, bool orders_memory);
  void on_fence(const Warp& warp, Mask lanes, FenceScope scope);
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

  bool is_same_thread(Stamp a, Stamp b) const {
    return a.thread() == b.thread() && block_of(a) == block_of(b);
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
           (signals_.has_releases() && order_by_signals(earlier, thread) == Order::full);
  }

  /// For an access that is not ordered: what it has in place of that.
  Order weak_order(Stamp earlier, uint32_t thread) const;
  /// Whether the warp has read the lane's cell as a signal since `earlier` wrote it.
  bool has_seen(const Context& context, const Access& access, int lane, Stamp earlier) const;

 private:
  using LaneTimes = std::array<uint64_t, kWarpSize>;

  struct WarpOrder {
    uint64_t any_synced = 0;
    uint64_t all_synced = 0;
    uint64_t any_met = 0;  ///< at any collective, as are `all_met` and `met`
    uint64_t all_met = 0;
    /// [a][b]: lane b's accesses before this time are ordered before lane a. Empty until a part of
    /// the warp synchronises.
    std::vector<LaneTimes> pairs;
    /// Each lane's latest collective, and who was there. Empty until a part of the warp meets.
    std::vector<std::pair<uint64_t, Mask>> met;
  };

  struct BlockOrder {
    uint64_t number = 0;
    uint64_t start = 0;
    uint64_t last_barrier = 0;
    std::vector<WarpOrder> warps;
  };

  /// A stretch of time in which only one block ran.
  struct Run {
    uint64_t start;
    uint64_t block;
  };

  Signals::Moment moment(uint32_t warp, Mask lanes) const;
  Order order_by_signals(Stamp earlier, uint32_t thread) const;

  uint64_t now_ = 1;
  uint64_t launch_start_ = 1;
  uint64_t oldest_start_ = 1;
  size_t running_ = 0;
  std::vector<Run> runs_;
  std::vector<BlockOrder> blocks_;  ///< by seat
  BlockOrder* block_ = nullptr;
  Signals signals_;
};

}  // namespace warpgrade::vgpu
