#pragma once

#include <map>

#include "vgpu/device/core/machine.h"
#include "vgpu/device/engine/loop_steering.h"

namespace warpgrade::vgpu {

/// Tells a loop that never ends from one that is merely long.
///
/// One lane of each long-running warp is followed. Its steering registers are noted at the end of a
/// lap, and compared on later laps, with ever more patience (Brent's way of finding a cycle).
class LoopWatch {
 public:
  /// `path` has just jumped back from `latch`. Returns `unknown` unless the followed lane has been
  /// here before in the same state, and else what that rests on.
  LoopSteering::Basis on_lap(FollowedLane& followed, const Path& path, const Instruction* latch);

 private:
  void follow(FollowedLane& followed, const Path& path, const Instruction* latch);

  std::map<const Instruction*, LoopSteering> loops_;  ///< by latch
};

}  // namespace warpgrade::vgpu
