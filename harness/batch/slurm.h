#pragma once

// Grades a class as a Slurm job array. Each task is `grade --shard I/N`, which writes its result
// into a folder that all nodes share. A task counts as done only once that result can be read,
// whatever Slurm says of it. The others are submitted again, and resume from stored evidence.

#include <functional>
#include <string>
#include <vector>

#include "intake/student.h"
#include "model/result.h"

namespace warpgrade::batch {

struct SlurmJob {
  std::vector<std::string> command;  ///< grades the whole class; each task adds its own options
  int tasks = 1;
  std::vector<std::string> sbatch_options;
  fs::path folder;  ///< new, for the script, logs and results. It is kept if a task was lost
  std::function<void(const std::string&)> tell;  ///< takes remarks for the user
};

/// The students of a task that is lost every time are ungraded. Throws UsageError if Slurm or a
/// task refuses its options, and GraderFailure if no task finishes or the run is interrupted.
model::Result run_on_slurm(const SlurmJob& job, const std::vector<intake::Student>& everyone);

}  // namespace warpgrade::batch
