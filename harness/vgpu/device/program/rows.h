#pragma once

#include "vgpu/device/isa/draft.h"

namespace warpgrade::vgpu {

/// Gives each register of the draft its rows, and rewrites the instructions to name them. Sets the
/// function's row count and constants.
void assign_rows(Draft& draft, Function& function);

}  // namespace warpgrade::vgpu
