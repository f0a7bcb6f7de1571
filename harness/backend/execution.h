#pragma once

// One run of a student's program, with or without a lab, and what its ending means.

#include <string>
#include <vector>

#include "channel/reader.h"
#include "compile/build.h"
#include "lab/lab.h"
#include "sandbox/sandbox.h"

namespace warpgrade::backend {

/// A built program and the way to run it.
struct Launch {
  compile::Program program;
  compile::Target target = compile::Target::cpu;
  bool gpu = false;  ///< whether the program may reach the machine's GPUs
  bool sandbox = true;
  std::map<std::string, std::string> environment;  ///< beyond what the program needs
  std::vector<fs::path> readable;                  ///< likewise
};

struct Execution {
  sandbox::Outcome outcome;
  sandbox::Limits limits;
  channel::Transcript transcript;
};

/// The command that runs the program in `folder` within `limits`, with no arguments yet.
sandbox::Command command_for(const Launch& launch, const lab::Limits& limits,
                             const fs::path& folder);

/// Waits for a turn on a GPU, unless the command names its own in CUDA_VISIBLE_DEVICES.
Execution execute(sandbox::Command command);

/// What the program's process reported, then a finding for its ending unless that was a clean exit.
///
/// After a right answer, a non-zero exit status is only a warning: libwb exits with 0 whatever main
/// returns, so programs written for it return anything. A signal or a limit is always an error.
std::vector<Finding> findings_of(const Execution& execution, bool answer_right);

/// The virtual GPU's counters. A program that exits without any has run no kernel, which is
/// evidence too; one that was killed may not have had the chance to send them.
std::optional<Profile> profile_of(const Execution& execution, const Launch& launch);

/// The program's log lines and output, shortened.
std::string output_of(const Execution& execution);

}  // namespace warpgrade::backend
