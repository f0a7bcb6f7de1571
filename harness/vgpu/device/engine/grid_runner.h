#pragma once

#include <functional>
#include <optional>

#include "vgpu/device/core/observer.h"
#include "vgpu/device/engine/frame_pool.h"

namespace warpgrade::vgpu {

struct Budget {
  uint64_t instructions;  ///< that are left
  uint64_t whole;         ///< that the run began with
  bool is_limit;          ///< see DeviceOptions
  std::function<void(uint64_t finished_blocks, uint64_t blocks)> on_progress;
  /// If set, may be asked once to run all blocks from `first` on. Returns whether it did.
  std::function<bool(const Budget&, uint64_t first)> run_rest;
};

struct GridEnd {
  LaunchStatus status;
  /// For a launch that is endless, or too large. The observer hears of every other early end.
  std::optional<Finding> finding;
};

/// Runs every block of the context's launch, within the budget.
///
/// Blocks run one after another. When one waits for another, or runs very long, later ones start
/// beside it, up to as many as an H100 holds at once, and they take turns. Nothing depends on the
/// clock, so the order is the same on every machine. If the first blocks show that the budget
/// cannot suffice, only a spread of the others is run.
GridEnd run_grid(Context& context, FramePool& frames, const Budget& budget);

/// Runs the blocks that `take` gives, one by one. Returns false, at once and without a word to the
/// observer, if one stops the launch, or needs more than one turn or than the budget.
bool run_lone_blocks(Context& context, FramePool& frames, const Budget& each_block,
                     const std::function<std::optional<uint64_t>()>& take);

}  // namespace warpgrade::vgpu
