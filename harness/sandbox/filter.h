#pragma once

#include <string>

#include "sandbox/sandbox.h"

namespace warpgrade::sandbox {

/// The compiled seccomp program that closes what `mechanism` leaves open. Throws GraderFailure.
const std::string& system_call_filter(Mechanism mechanism, bool gpu);

}  // namespace warpgrade::sandbox
