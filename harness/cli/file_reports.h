#pragma once

// --out and the other reports that go to files.

#include "cli/command.h"
#include "cli/subject.h"
#include "model/result.h"

namespace warpgrade::cli {

struct FileReportArguments : virtual Subject {
  std::optional<std::string> out;
  std::optional<std::string> gradebook;
  std::optional<std::string> gradebook_column;
  std::optional<std::string> junit;
  bool github = false;
  std::optional<std::string> gradescope;
  std::optional<std::string> json;

  Options file_report_options();
};

/// Throws UsageError now for what would otherwise fail only after the grading.
void check_file_reports(const FileReportArguments& arguments);

/// Said after the terminal report, since a class's table would push them off the screen.
struct FileRemarks {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

void write_file_reports(const model::Result& result, const FileReportArguments& arguments,
                        FileRemarks& remarks);

}  // namespace warpgrade::cli
