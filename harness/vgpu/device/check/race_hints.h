#pragma once

#include "vgpu/device/check/reporter.h"

namespace warpgrade::vgpu {

enum class Distance { same_warp, same_block, other_block };

/// Two accesses that race, as the code has them.
struct RacingSites {
  const Site& earlier;
  const Site& later;
  Distance distance;
  Space space;
};

/// What mends the race, judged from the code around it.
std::string hint_for_race(Reporter& reporter, const Context& context, const RacingSites& race);

/// Whether blocks write the same cells because the kernel never asks which block it is in.
bool ignores_block_index(Reporter& reporter, const RacingSites& race);

inline constexpr const char* kBlockIndexHint =
    "The index does not use blockIdx, so every block works on the same cells. A thread's place in "
    "the grid is blockIdx.x * blockDim.x + threadIdx.x.";

}  // namespace warpgrade::vgpu
