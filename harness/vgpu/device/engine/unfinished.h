#pragma once

#include "vgpu/device/engine/grid_runner.h"

namespace warpgrade::vgpu {

/// How far a launch came.
struct Reach {
  SiteId site;  ///< the loop that it was in, if that is known
  uint64_t finished_blocks;
  double estimate;  ///< of the instructions that all of it needs, or zero
};

/// Says how large the launch was, and what to shrink.
Finding too_large_finding(const Launch& launch, const Budget& budget, const Reach& end);

/// For the followed lane of the current warp.
Finding endless_finding(const Context& context);

}  // namespace warpgrade::vgpu
