#pragma once

// Order that threads make through memory: the release and acquire patterns of the PTX manual.
//
// An access is released by a fence and then a strong write, which is an atomic or a volatile store.
// Another thread acquires it by a strong read of that location and then a fence. Both fences must
// have a scope that holds both threads. Barriers, and threads that pass a signal on, carry the
// order further. Fences and reads are kept for each warp, not each lane, and a location keeps every
// release ever made to it; both can hide a race, and neither can invent one.

#include <unordered_map>
#include <vector>

#include "vgpu/device/check/stamp.h"
#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

/// How firmly an access is ordered before another, weakest first.
enum class Order : uint8_t {
  none,
  by_meeting,         ///< only a shuffle or vote lies between them
  unacquired,         ///< released, and the signal was read, but no fence followed
  narrowly_acquired,  ///< the fence that followed leaves the other block out
  full,
};

class Signals {
 public:
  /// A moment in one warp of the running block.
  struct Moment {
    uint64_t time;
    uint64_t last_barrier;
    uint64_t last_meeting;  ///< of any of the warp's lanes
    uint32_t warp;
    Mask lanes;
  };

  void begin_launch();
  void on_block_start(const Block& block);
  void on_block_resume(const Block& block) { block_ = &blocks_[block.seat]; }
  void on_barrier();
  void on_fence(const Moment& now, FenceScope scope);
  void on_write(const Moment& now, uint64_t location);
  void on_read(const Moment& now, uint64_t location);
  /// For a read that has a fence built in, or a fence itself.
  void acquire(uint32_t warp, FenceScope scope);

  bool block_has_fenced() const { return block_->outbox != nullptr; }
  bool has_releases() const { return !is_relay_.empty(); }

  /// Of an access by block `writer`, before what the warp does now.
  Order order_of(Stamp earlier, uint64_t writer, const Moment& now) const;
  /// When the warp last read a location, as far as it or its block can know; else 0.
  uint64_t time_of_reading(uint64_t location, const Moment& now) const;

 private:
  using ByScope = std::array<uint64_t, 2>;

  /// When a warp last read a signal, and last did so before a fence.
  struct Horizon {
    uint64_t read = 0;
    ByScope fenced{};
  };

  struct Release : Moment {
    ByScope barrier_before_fence;  ///< the last barrier that a fence of the block followed
    uint64_t device_horizon;       ///< signals of its own block up to here are passed on
  };

  /// What a block has released. It outlives the block.
  struct Outbox {
    std::vector<std::array<std::vector<uint64_t>, 2>> fences;     ///< times, by warp and scope
    std::unordered_map<uint64_t, std::vector<Release>> releases;  ///< by location
  };

  /// When a block's threads last read a location to which something was released.
  struct Reads {
    uint64_t before_barrier = 0;  ///< known to the whole block
    uint64_t latest = 0;
    std::array<uint64_t, 32> by_warp{};
  };

  struct RunningBlock {
    uint64_t number = 0;
    Outbox* outbox = nullptr;  ///< from its first fence
    uint64_t last_fence = 0;
    ByScope barrier_before_fence{};
    /// When it last read a location whose writer had itself read some other signal.
    uint64_t relayed = 0;
    Horizon at_barrier;
    std::vector<Horizon> horizons;  ///< by warp
    std::unordered_map<uint64_t, Reads> reads;
  };

  /// An access on its way out of its block.
  struct Parcel {
    const Outbox& outbox;
    Stamp access;
    FenceScope scope;
    uint64_t handed_over;  ///< when it was first released within the block, if that is of use
  };

  static uint64_t first_release(const Parcel& parcel, const std::vector<Release>& releases,
                                uint64_t deadline);
  uint64_t first_release_read(const Parcel& parcel, const Moment& now) const;

  std::vector<RunningBlock> blocks_;  ///< by seat
  RunningBlock* block_ = nullptr;
  std::unordered_map<uint64_t, Outbox> outboxes_;  ///< by block
  std::unordered_map<uint64_t, bool> is_relay_;    ///< by location of any release
};

}  // namespace warpgrade::vgpu
