#pragma once

#include <cuda_runtime_api.h>

namespace warpgrade::vgpu {

/// As `grade` has told this process.
int device_count();

/// The limits of compute capability 8.0, on a small device.
const cudaDeviceProp& device_properties();

/// How many blocks of this shape one multiprocessor holds at once.
int resident_blocks(int threads, size_t shared_bytes);

}  // namespace warpgrade::vgpu
