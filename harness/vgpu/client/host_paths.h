#pragma once

// Which edges of its host code a program took, if it was built to tell. From that, `grade` learns
// whether the host steps in only when the kernels' results are wrong.

#include <span>

namespace warpgrade::vgpu::host {

/// The compiler's flags, one for each edge of the whole program.
void watch_host_paths(std::span<const bool> flags);
void send_host_paths();

}  // namespace warpgrade::vgpu::host
