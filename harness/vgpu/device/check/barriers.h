#pragma once

#include <map>

#include "vgpu/device/check/reporter.h"

namespace warpgrade::vgpu {

/// Finds barriers and warp collectives that not all of their threads reach.
///
/// Threads that have exited do not hold a barrier up on any GPU since Volta, so returning early is
/// only a warning. It is an error if they went around the barrier and on into the code after it.
class BarrierChecker {
 public:
  explicit BarrierChecker(Reporter& reporter) : reporter_(reporter) {}

  void on_block_start(const Context& context);
  void on_access(const Context& context, const Access& access) {
    LastAccesses& last = last_[context.block->seat][context.warp->index];
    if (last.recent_lanes != access.lanes) last.settle(access.lanes);
    last.recent = access.instruction;
  }
  void on_barrier(const Context& context);
  void on_lanes_outside_mask(const Context& context, const Instruction& collective, Mask lanes);
  void on_partial_meeting(const Context& context, std::span<Path* const> paths);
  void on_lanes_missing(const Context& context, const Path& path, Mask missing);

 private:
  /// Each lane's latest access to shared or global memory.
  struct LastAccesses {
    std::array<const Instruction*, kWarpSize> settled{};
    const Instruction* recent = nullptr;  ///< overrides `settled` for `recent_lanes`
    Mask recent_lanes = 0;
    Mask judged = 0;  ///< exited lanes that have been reported

    void settle(Mask next_lanes) {
      for (const int lane : EachLane{recent_lanes & ~next_lanes}) settled[lane] = recent;
      recent_lanes = next_lanes;
    }
  };

  void check_same_barrier(const Context& context, const Warp& warp, const Path& path,
                          const Path& first);
  void check_same_call(const Context& context, const Path& path, const Path& other);
  void check_named_lanes(const Context& context, const Path& path);
  void check_exited(const Context& context, const Warp& warp, const Path& waiting);
  bool comes_only_after(const Path& barrier, const Instruction* access);

  Reporter& reporter_;
  std::vector<std::vector<LastAccesses>> last_;  ///< by seat and warp
  std::map<std::pair<const Instruction*, const Instruction*>, bool> known_orders_;
};

}  // namespace warpgrade::vgpu
