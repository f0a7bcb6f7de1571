#pragma once

#include "vgpu/device/isa/draft.h"

namespace warpgrade::vgpu {

/// Notes in each access's Site where the value that it reads can go, and clears
/// Instruction::may_poll where it goes nowhere.
void note_value_uses(Draft& draft, Code& code);

}  // namespace warpgrade::vgpu
