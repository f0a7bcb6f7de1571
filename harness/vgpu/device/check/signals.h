#pragma once

// Order that threads make through memory: the release and acquire patterns of the PTX manual.
//
// An access is released by a fence and then a strong write, which is an atomic or a volatile store.
// Another thread acquires it by a strong read of that location and then a fence. Both fences must
// have a scope that holds both threads. Barriers, and threads that pass a signal on, carry the
// order further. A location keeps every release ever made to it, which can hide a race but never
// invents one.

#include <unordered_map>
#include <vector>

#include "vgpu/device/check/relays.h"
#include "vgpu/device/check/stamp.h"
#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

/// How firmly an access is ordered before another, weakest first.
enum class Order : uint8_t {
  none,
  by_meeting,         ///< only by a shuffle or vote, or by the warp running in step
  unacquired,         ///< released, and the signal was read, but no fence followed
  narrowly_acquired,  ///< the fence that followed leaves the other block out
  full,
};

class Signals {
 public:
  /// A moment in some lanes of one warp of the running block.
  struct Moment {
    uint64_t time;
    uint64_t last_barrier;
    uint64_t last_sync;     ///< a __syncwarp of any of the warp's lanes
    uint64_t last_meeting;  ///< that, or a shuffle or vote
    uint32_t warp;
    Mask lanes;
  };

  void begin_launch();
  void on_block_start(const Block& block);
  void on_block_resume(const Block& block) { block_ = &blocks_[block.seat]; }
  void on_barrier();
  void on_warp_sync(uint32_t warp);
  void on_fence(const Moment& now, FenceScope scope);
  /// These two are for one lane.
  void on_write(const Moment& now, uint64_t location);
  void on_read(const Moment& now, uint64_t location);
  /// For a read that has a fence built in, or a fence itself.
  void acquire(uint32_t warp, Mask lanes, FenceScope scope);

  bool block_has_fenced() const { return block_->outbox != nullptr; }
  bool has_releases() const { return !relays_.empty(); }

  /// Of an access by block `writer`, before what one lane does now.
  Order order_of(Stamp earlier, uint64_t writer, const Moment& now) const;
  /// When the warp last read a location, as far as it or its block can know; else 0.
  uint64_t time_of_reading(uint64_t location, const Moment& now) const;

 private:
  using ByScope = std::array<uint64_t, 2>;

  /// When a thread last read a signal, and last did so before a fence.
  struct Horizon {
    uint64_t read = 0;
    ByScope fenced{};
  };

  struct Release : Moment {
    ByScope fenced_before;    ///< the last barrier that a fence, and then another barrier, followed
    uint64_t device_horizon;  ///< signals of its own block up to here are passed on
  };

  /// What a block has released. It outlives the block.
  struct Outbox {
    std::vector<std::array<std::vector<Moment>, 2>> fences;       ///< by warp and scope
    std::unordered_map<uint64_t, std::vector<Release>> releases;  ///< by location
  };

  /// The last read by any of some threads, who all learn of it at their next barrier.
  struct LastRead {
    uint64_t time = 0;
    uint64_t before_barrier = 0;

    uint64_t known_to_all(uint64_t barrier) const { return time < barrier ? time : before_barrier; }
    void note(uint64_t now, uint64_t barrier) { *this = {now, known_to_all(barrier)}; }
  };

  struct WarpReads {
    LastRead last;
    std::array<uint64_t, kWarpSize> by_lane{};
  };

  /// When a block's threads last read a location to which something was released.
  struct Reads {
    LastRead last;
    std::unordered_map<uint32_t, WarpReads> by_warp;
  };

  struct RunningBlock {
    uint64_t number = 0;
    size_t warps = 0;
    Outbox* outbox = nullptr;  ///< from its first fence
    uint64_t last_fence = 0;
    ByScope barrier_before_fence{};
    ByScope fenced_before{};        ///< see Release
    std::vector<Horizon> horizons;  ///< by thread, from its first read
    std::unordered_map<uint64_t, Reads> reads;
    uint64_t last_read = 0;
    std::vector<uint64_t> news;  ///< the locations first read since its last write
    /// What its reads had passed on at `relayed_at`; worked out only when asked for.
    std::optional<Relays::Locations> relayed;
    uint64_t relayed_at = 0;
  };

  /// Who asks about an order, and what may count towards it.
  struct Reader {
    const Moment& now;
    bool by_relay;  ///< signals that others have passed on
    bool in_step;   ///< shuffles, votes, and what the warp's other lanes have read
  };

  /// An access on its way out of its block.
  struct Parcel {
    const Outbox& outbox;
    Moment access;
    FenceScope scope;
    uint64_t handed_over;  ///< when it was first released within the block, if that is of use
  };

  static void share(std::span<Horizon> threads);
  static bool is_fenced(const Parcel& parcel, const Release& release, bool in_step);
  static uint64_t first_release(const Parcel& parcel, const std::vector<Release>& releases,
                                uint64_t deadline, bool in_step);
  uint64_t first_release_read(const Parcel& parcel, const Reader& reader) const;
  uint64_t time_of_reading(uint64_t location, const Reader& reader) const;
  bool is_relayed(uint64_t location) const;
  Order order_of(Parcel parcel, const Reader& reader) const;

  std::vector<RunningBlock> blocks_;  ///< by seat
  RunningBlock* block_ = nullptr;
  std::unordered_map<uint64_t, Outbox> outboxes_;  ///< by block
  Relays relays_;
};

}  // namespace warpgrade::vgpu
