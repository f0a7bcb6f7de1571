#pragma once

// Private to this module: a lab's own generator, checker or reference. It is C or C++ source, a
// Python file, or anything else that can be run.

#include <string>
#include <vector>

#include "lab/lab.h"
#include "sandbox/sandbox.h"

namespace warpgrade::lab {

/// A hash of all that the program is made from: its file, those that it uses, and the kit.
std::string program_fingerprint(const fs::path& source);

/// A program that is ready to run.
struct LabProgram {
  fs::path source;
  std::vector<std::string> command;
  std::shared_ptr<const void> keep_alive;
};

/// Builds the program if it is source and the cache lacks it. Source with no `main` is built behind
/// the driver of `assignment`. Throws UsageError if it does not compile or cannot be run.
LabProgram prepare_lab_program(const fs::path& source, const source::Assignment& assignment = {},
                               const source::Settings& settings = {});

/// Runs it with the arguments, input and folder of `command`, and returns what it printed. Throws
/// UsageError if it does not succeed, and GraderFailure if that is the machine's doing.
std::string run_lab_program(const LabProgram& program, sandbox::Command command, const Case& test);

/// Runs a generator or a checker with `arguments`, the seed and then the case's parameters. The
/// seed is in $WARPGRADE_CASE_SEED too. Other users can read a command line, so a program that
/// reads that variable, as the kit does, finds a secret case's only there.
std::string run_lab_program(const fs::path& source, std::vector<std::string> arguments,
                            uint64_t seed, const Case& test);

}  // namespace warpgrade::lab
