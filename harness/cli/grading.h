#pragma once

// What the commands that run programs share.

#include "cli/command.h"
#include "cli/console.h"
#include "cli/subject.h"
#include "run/judge.h"

namespace warpgrade::cli {

struct JudgingArguments : virtual Subject {
  std::optional<std::string> backend;
  std::optional<int> jobs;
  bool no_cache = false;
  bool no_sandbox = false;
  std::optional<std::string> secret_seed;

  Options judging_options();
};

/// With `--backend auto`, picks one.
run::Options judge_options(const JudgingArguments& arguments, int devices = 1);
/// The same, with the lab's secret seed and the means to time its speed entries.
run::Options judge_options(const lab::Lab& lab, const JudgingArguments& arguments);

/// --jobs, or the number of cores that this process may use.
int job_count(const JudgingArguments& arguments);

/// Call it before a program that may be a stranger's is built. If that would be unconfined, and
/// nobody has asked for it, a person at a terminal must agree. Throws UsageError if they do not.
void confirm_if_unconfined(const run::Options& options);

}  // namespace warpgrade::cli
