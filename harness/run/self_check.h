#pragma once

// `run: self-check`: the program makes its own input, and says itself whether its answer is right.

#include <optional>

#include "backend/execution.h"
#include "lab/lab.h"

namespace warpgrade::run {

/// Why the program's own check did not pass, if it did not.
std::optional<Finding> failure_of_self_check(const lab::Case& test,
                                             const backend::Execution& execution);

}  // namespace warpgrade::run
