#pragma once

#include <string>

#include "model/finding.h"
#include "vgpu/client/host_memory.h"

namespace warpgrade::vgpu::host {

/// Turns crashes, and AddressSanitizer's reports, into findings.
void catch_host_faults();

/// Explains a use of host memory that is invalid from `bad` on. `action` is as in "cudaMemcpy
/// reads". The place is left to the caller.
Finding describe_bad_host_access(const std::string& action, Range access, uint64_t bad);

/// Likewise, for host code that has followed a device pointer.
Finding describe_device_pointer_on_host(const std::string& action, uint64_t address);

}  // namespace warpgrade::vgpu::host
