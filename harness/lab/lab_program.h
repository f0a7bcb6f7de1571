#pragma once

// Private to this module: a lab's own generator or checker.

#include <string>
#include <vector>

#include "lab/lab.h"

namespace warpgrade::lab {

/// A hash of all that the program is built from: its source, the headers beside it, and the kit.
std::string program_fingerprint(const fs::path& source);

/// Builds the program if the cache lacks it, runs it with `arguments` and then the case's
/// parameters, and returns what it printed. Throws UsageError if it does not compile or does not
/// succeed, and GraderFailure if that is the machine's doing.
std::string run_lab_program(const fs::path& source, std::vector<std::string> arguments,
                            const Case& test);

}  // namespace warpgrade::lab
