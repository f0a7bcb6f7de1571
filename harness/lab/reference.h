#pragma once

// Private to this module: expected answers from a course's own CPU program, which is run as a
// submission would be.

#include <string>

#include "lab/lab.h"

namespace warpgrade::lab {

/// Writes the case's outputs to `expected_folder`, from the inputs in `input_folder`.
void run_reference(const Lab& lab, const Case& test, const fs::path& input_folder,
                   const fs::path& expected_folder);

/// A hash of all but the inputs that those outputs depend on.
std::string reference_fingerprint(const Lab& lab, const Case& test);

}  // namespace warpgrade::lab
