#pragma once

#include <string>

#include "model/finding.h"
#include "vgpu/client/host_memory.h"
#include "vgpu/protocol/memory.h"

namespace warpgrade::vgpu::host {

/// Set within a library call that uses all that it reads, such as puts. A memcpy only moves it.
inline thread_local bool uses_every_byte = false;

/// Turns crashes, and AddressSanitizer's reports, into findings.
void catch_host_faults();

/// Tells each watcher of the host's access. Returns whether any had poisoned the range.
bool check_watches(const protocol::HostAccess& access, const Place& place);

/// Reports a use of host memory that is invalid from `bad` on. `action` is as in "cudaMemcpy
/// reads".
void report_bad_host_access(const std::string& action, Range access, uint64_t bad,
                            const Place& place);

/// For host code that has followed a device pointer. The place is left to the caller.
Finding describe_device_pointer_on_host(const std::string& action, uint64_t address);

}  // namespace warpgrade::vgpu::host
