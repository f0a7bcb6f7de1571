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
  std::vector<std::string> libraries;  ///< as they follow -l
  source::Settings settings;
  bool memory_is_limit = true;  ///< else it is merely what the machine can spare
  bool in_place = false;        ///< the program may change and delete files
};

/// Builds the program and runs it on this process's standard streams. It may read the current
/// folder and add files to it, and also read what its arguments name. The result has one test, of
/// one point.
model::Submission run_freely(const intake::Submission& submission, const FreeRun& run,
                             const Options& options);

}  // namespace warpgrade::run
