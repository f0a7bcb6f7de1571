#pragma once

// How a result reaches the terminal, files and the exit status.

#include "cli/file_reports.h"

namespace warpgrade::cli {

struct ResultArguments : FileReportArguments {
  bool profile = false;
  std::optional<double> fail_under;
  bool show_secrets = false;

  Options result_options();
};

enum class Audience {
  student,     ///< one submission in full; status 1 if points were lost
  instructor,  ///< a line for each submission; status 0 if all are graded
};

/// Prints the terminal report, writes --json and calls write_file_reports(). Returns the exit
/// status, with --fail-under applied. For a student, secrets are withheld from all of them.
int deliver(const model::Result& result, Audience audience, const ResultArguments& arguments);

/// `deliver` with the terminal report on standard error, where standard output is a program's.
int deliver_beside_output(const model::Result& result, const ResultArguments& arguments);

/// Throws UsageError for a value of result_options() that would be refused after the grading.
void check_result_options(const ResultArguments& arguments);

}  // namespace warpgrade::cli
