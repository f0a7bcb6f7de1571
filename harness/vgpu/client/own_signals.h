#pragma once

namespace warpgrade::vgpu::host {

/// SIGTERM and its like are taken to come from outside, and cost the student nothing. From now on a
/// program that sends itself one ends with SIGSYS instead, as it does for its own SIGKILL.
void tell_own_signals_apart();

}  // namespace warpgrade::vgpu::host
