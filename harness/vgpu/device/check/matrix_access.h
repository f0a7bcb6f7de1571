#pragma once

#include "vgpu/device/check/reporter.h"

namespace warpgrade::vgpu {

/// Holds a load_matrix_sync or store_matrix_sync to what CUDA's programming guide asks of it. A GPU
/// lets some breaches pass, by the memory space and the layout, so the kernel goes on.
void check_matrix_access(Reporter& reporter, const Context& context, const Instruction& check,
                         Mask lanes);

}  // namespace warpgrade::vgpu
