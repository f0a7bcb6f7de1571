#pragma once

// Runs the rest of a launch on several cores, as a guess that the order of its blocks is of no
// account. Each thread has checkers of its own. The guess stands only if none of them found
// anything, and no thread touched what another changed; then the outcome is that of a run in order.
// Otherwise memory is put back, and the caller runs the blocks in order after all.

#include "vgpu/device/check/checks.h"
#include "vgpu/device/engine/grid_runner.h"

namespace warpgrade::vgpu {

/// Whether the kernel has nothing that shows the order of blocks: no printf, clock, fence or poll.
bool may_run_side_by_side(const Launch& launch);

/// `checks` has seen the blocks before `first`, which have finished. Returns whether the guess
/// stood.
bool run_side_by_side(Launch& launch, Checks& checks, const Budget& budget, uint64_t first,
                      int jobs);

}  // namespace warpgrade::vgpu
