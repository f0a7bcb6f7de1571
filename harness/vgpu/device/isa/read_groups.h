#pragma once

#include <vector>

#include "vgpu/device/core/code.h"

namespace warpgrade::vgpu {

/// Links the groups that core/read_group.h describes, in a function's finished code, and gives
/// their loads handlers of their own.
void group_shared_reads(std::vector<Instruction>& code);

}  // namespace warpgrade::vgpu
