#pragma once

#include "base/error.h"

namespace warpgrade::sandbox {

/// Somebody killed the program, or a process that runs it. Nothing follows from that about the
/// program or the machine, so it is worth trying again.
class Interrupted : public GraderFailure {
  using GraderFailure::GraderFailure;
};

}  // namespace warpgrade::sandbox
