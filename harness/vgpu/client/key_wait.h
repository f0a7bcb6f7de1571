#pragma once

// Programs written for a console window end by waiting for Enter. With no keyboard their input has
// ended, and the loop that waits for the key spins for ever.

namespace warpgrade::vgpu::host {

/// Call this for each tick of the host's processor time; it is safe in a signal handler. A program
/// that keeps reading past the end of its input is given Enter. Returns true if that did not help.
bool spins_on_ended_input();

}  // namespace warpgrade::vgpu::host
