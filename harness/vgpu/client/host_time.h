#pragma once

// WARPGRADE_HOST_SECONDS limits the processor time of host code. The sandbox would stop it too, but
// only from here can the line be named.

namespace warpgrade::vgpu::host {

void start_host_time_limit();

/// Call this inside an Entry.
void stop_if_host_time_is_up();

}  // namespace warpgrade::vgpu::host
