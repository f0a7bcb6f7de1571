#pragma once

// How a result reaches the terminal, files and the exit status.

#include "cli/out_folder.h"

namespace warpgrade::cli {

struct ResultArguments : FileReportArguments {
  bool profile = false;
  std::optional<double> fail_under;
  bool show_secrets = false;

  Options result_options();
};

/// Prints the terminal report, and writes every file that was asked for. Returns the exit
/// status, with --fail-under applied. For a student, secrets are withheld from all of them.
int deliver(model::Result result, Audience audience, const ResultArguments& arguments);

/// `deliver` with the terminal report on standard error, where standard output is a program's.
int deliver_beside_output(const model::Result& result, const ResultArguments& arguments);

/// Throws UsageError for a value of result_options() that would be refused after the grading.
void check_result_options(const ResultArguments& arguments);

}  // namespace warpgrade::cli
