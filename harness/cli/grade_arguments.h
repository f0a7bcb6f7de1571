#pragma once

#include "cli/delivery.h"
#include "cli/grading.h"

namespace warpgrade::cli {

/// The command line of `grade LAB`, for one submission or a class.
struct GradeArguments : JudgingArguments, ResultArguments {
  bool watch = false;
  std::optional<std::string> shard;
  bool slurm = false;
  std::optional<int> slurm_tasks;
  std::optional<std::string> gres;
  std::vector<std::string> sbatch;

  /// Defined in class.cpp.
  Options class_options();

  Options options() {
    return Options{{"LAB", &lab, "A lab's name, alias or path", Need::required},
                   {"PATH...", &paths, "Source files, a folder or an archive"},
                   {"--case NAME...", &cases, "Run only this case, and show its output"},
                   {"--watch", &watch, "Grade again on every save"}} +
           judging_options() + under_heading("Options for the result", result_options()) +
           under_heading("Options for a class", class_options());
  }
};

}  // namespace warpgrade::cli
