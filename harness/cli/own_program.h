#pragma once

#include <vector>

#include "intake/submission.h"

namespace warpgrade::cli {

/// The user's own program. One folder is read as its compile_commands.json, CMakeLists.txt or
/// Makefile would build it, or as any submission is if it has none that can be followed.
intake::Submission read_own_program(const std::vector<fs::path>& paths,
                                    const std::vector<fs::path>& include_folders = {});

}  // namespace warpgrade::cli
