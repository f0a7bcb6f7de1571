#pragma once

// `grade run`: any CUDA program, with no lab.

#include <string>
#include <vector>

#include "run/judge.h"

namespace warpgrade::run {

struct FreeRun {
  std::vector<std::string> arguments;
  lab::Limits limits;
  std::vector<std::string> defines;
  std::vector<fs::path> include_dirs;
  source::Settings settings;
};

/// Builds the program and runs it in the current folder, on this process's standard streams. It may
/// write only there, and also read what its arguments name. The result has one test, of one point.
model::Submission run_freely(const intake::Submission& submission, const FreeRun& run,
                             const Options& options);

}  // namespace warpgrade::run
