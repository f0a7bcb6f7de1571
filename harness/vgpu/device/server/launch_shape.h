#pragma once

#include "vgpu/device/server/program.h"

namespace warpgrade::vgpu::server {

/// Throws the Refusal for a launch that passes the device's limits, or the kernel's.
void check_shape(const LoadedKernel& kernel, const protocol::Launch& launch);

}  // namespace warpgrade::vgpu::server
