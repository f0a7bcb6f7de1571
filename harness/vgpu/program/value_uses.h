#pragma once

#include "vgpu/isa/draft.h"

namespace warpgrade::vgpu {

/// Sets Site::is_tested, Site::is_rechecked and Site::seeds_swap, from where each loaded value can
/// go.
void note_value_uses(const Draft& draft, Code& code);

}  // namespace warpgrade::vgpu
