#pragma once

// Findings from other people's checkers, for programs that the virtual GPU cannot run.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/finding.h"
#include "sandbox/sandbox.h"
#include "source/file.h"

namespace warpgrade::backend {

using SourceFiles = std::span<const source::SourceFile>;

/// Runs a command once. The caller's own can wait for a turn on a GPU first.
using Runner = std::function<sandbox::Outcome(const sandbox::Command&)>;

struct Report {
  std::vector<Finding> findings;
  /// Why the check is incomplete; empty if it is not. This is never the student's fault.
  std::string gap;
};

/// Runs `command` under memcheck and then, if that finds no error, racecheck, initcheck and
/// synccheck. compile::find_compute_sanitizer() must have found the tool.
Report check_with_compute_sanitizer(const sandbox::Command& command, SourceFiles sources,
                                    const Runner& run = sandbox::run);

/// Runs `command` on Oclgrind's simulated device, which is thousands of times slower than a real
/// one.
Report check_with_oclgrind(const sandbox::Command& command, SourceFiles sources,
                           const Runner& run = sandbox::run);

/// Each fault in a tool's log once, with its count.
std::vector<Finding> read_compute_sanitizer_log(std::string_view log, SourceFiles sources);
std::vector<Finding> read_oclgrind_log(std::string_view log, SourceFiles sources);

}  // namespace warpgrade::backend
