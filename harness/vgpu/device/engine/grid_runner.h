#pragma once

#include "vgpu/device/core/observer.h"
#include "vgpu/device/engine/frame_pool.h"

namespace warpgrade::vgpu {

/// Runs every block of the context's launch, within `budget` warp instructions.
///
/// Blocks run one after another. When one waits for another, or runs very long, later ones start
/// beside it, up to as many as an H100 holds at once, and they take turns. Nothing depends on the
/// clock, so the order is the same on every machine. Tells the observer if the launch stops early.
LaunchStatus run_grid(Context& context, FramePool& frames, uint64_t budget);

}  // namespace warpgrade::vgpu
