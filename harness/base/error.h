#pragma once

#include <stdexcept>

namespace warpgrade {

// A student's fault is never an exception: it is a Finding in a result.

/// The command line, a lab or another of the user's files is wrong. Exit status 2.
class UsageError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The submission needs something that Warpgrade lacks. It is left ungraded.
class Unsupported : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Warpgrade or the machine failed (a full disk, a missing tool). The submission is left ungraded.
class GraderFailure : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace warpgrade
