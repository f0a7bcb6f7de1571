#pragma once

// A broken compiler, driver or sanitizer makes every program fail, and looks like the student's
// fault. A program of our own that is known to be right tells the two apart.

#include "backend/backend.h"

namespace warpgrade::run {

/// Builds and runs that program as a submission would be. Throws GraderFailure if it fails.
void require_control_to_pass(const backend::Backend& backend, bool sandbox);

}  // namespace warpgrade::run
