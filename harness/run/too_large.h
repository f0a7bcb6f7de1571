#pragma once

// A program that was written for a real GPU may be more than this machine can check. That is no
// fault of its author's.

#include "backend/execution.h"

namespace warpgrade::run {

bool ended_as_too_large(const backend::Execution& execution);

/// Whether a smaller problem might not meet this finding.
bool may_come_of_size(const Finding& finding);

/// If the blocks that were checked have a fault, that becomes the verdict.
void explain_size(std::vector<Finding>& findings);

/// What one program can have of this machine's memory, beside its device and the checkers.
uint64_t memory_to_spare();

/// For a run whose limit was `memory_to_spare()`: passing it leaves the program ungraded.
void excuse_lack_of_memory(std::vector<Finding>& findings, const backend::Execution& execution);

}  // namespace warpgrade::run
