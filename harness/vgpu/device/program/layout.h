#pragma once

#include "vgpu/device/isa/draft.h"

namespace warpgrade::vgpu {

/// The draft's reachable blocks, ordered so that a block follows every block that leads to it, and
/// a loop's exits follow the whole loop. Running the lowest address first then brings a warp's
/// lanes together wherever their paths meet. Adds a block to each loop that needs one point of
/// return. Throws Unsupported.
std::vector<uint32_t> order_blocks(Draft& draft);

/// The blocks' instructions in that order, with addresses as their targets.
std::vector<Instruction> join_blocks(const Draft& draft, const std::vector<uint32_t>& order);

}  // namespace warpgrade::vgpu
