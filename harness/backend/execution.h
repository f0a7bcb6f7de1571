#pragma once

// One run of a student's program, with or without a lab, and what its ending means.

#include <string>
#include <vector>

#include "channel/reader.h"
#include "sandbox/sandbox.h"

namespace warpgrade::backend {

struct Execution {
  sandbox::Outcome outcome;
  sandbox::Limits limits;
  channel::Transcript transcript;
};

/// Runs the command, and reads what it sent on the channel.
Execution run_command(const sandbox::Command& command);

/// What the program's process reported, then a finding for its ending unless that was a clean exit.
///
/// After a right answer, a non-zero exit status is only a warning: libwb exits with 0 whatever main
/// returns, so programs written for it return anything. A signal or a limit is always an error.
std::vector<Finding> findings_of(const Execution& execution, bool answer_right);

/// The program's log lines and output, shortened.
std::string output_of(const Execution& execution);

}  // namespace warpgrade::backend
