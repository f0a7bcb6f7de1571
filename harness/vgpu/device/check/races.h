#pragma once

#include <unordered_map>

#include "vgpu/device/check/reporter.h"
#include "vgpu/device/check/shadow.h"
#include "vgpu/device/check/sync_order.h"

namespace warpgrade::vgpu {

/// Finds accesses to shared or global memory that conflict and that nothing orders.
///
/// Each cell's shadow holds its last write, and two of its reads and atomics. A new access is
/// compared with those, through SyncOrder. Tiled kernels mostly read shared arrays that nobody
/// writes before the next barrier, so such reads are only logged, and reach the shadow if a write
/// does come.
class RaceChecker {
 public:
  explicit RaceChecker(Reporter& reporter) : reporter_(reporter) {}

  void begin_launch();
  void on_block_start(const Context& context);
  void on_barrier(const Context& context);
  void on_access(const Context& context, const Access& access);

  SyncOrder& order() { return order_; }

 private:
  struct WarpAccess {
    WarpAccess(const Access& access, Stamp stamp)
        : offsets(access.offsets), first_thread(stamp), lanes(access.lanes), size(access.size) {}

    std::array<uint32_t, kWarpSize> offsets;
    Stamp first_thread;
    Mask lanes;
    uint32_t size;
  };

  struct SharedShadow : Shadow {
    uint64_t written_at = 0;
    std::vector<WarpAccess> deferred_reads;
  };

  /// A shadow, with what it takes to work on it.
  struct Target {
    Shadow& shadow;
    StampPool& pool;
    uint64_t stale_before;  ///< older stamps are ordered before everything
    uint64_t kept_before;   ///< older stamps that are not stale conflict with all later threads
  };

  void on_shared_access(const Context& context, const Access& access, Stamp first_thread);
  Target global_target(const Access& access);
  void replay_reads(const Target& target, std::vector<WarpAccess>& reads);

  void compare_with(Plane& plane, const Context& context, const Access& access,
                    const Target& target, Mask duplicates);
  Mask record_writes(const Context& context, const Access& access, const Target& target,
                     Stamp first_thread);
  static void forget_atomics(const Access& access, const Target& target);
  void record(PlanePair& pair, const Target& target, const WarpAccess& access);
  void check(const Context& context, const Access& access, const Target& target,
             Stamp first_thread);

  Reporter& reporter_;
  SyncOrder order_;
  StampPool shared_pool_;
  StampPool global_pool_;
  std::vector<std::vector<SharedShadow>> shared_;  ///< by seat and array
  std::unordered_map<const Buffer*, Shadow> global_;
};

}  // namespace warpgrade::vgpu
