#pragma once

#include "vgpu/device/isa/draft.h"

namespace warpgrade::vgpu {

/// Leaves the interpreter less to do: what is the same throughout a launch goes to the prologue,
/// copies vanish, and an index becomes an address in one step. Only pure instructions are touched,
/// and each one's `work` passes to the next, so a kernel's instruction count stays the same.
void simplify(Draft& draft, const std::vector<uint32_t>& order);

}  // namespace warpgrade::vgpu
