#pragma once

// --out and the other reports that go to files.

#include <map>

#include "cli/command.h"
#include "cli/subject.h"
#include "model/result.h"
#include "store/output.h"

namespace warpgrade::cli {

struct FileReportArguments : virtual Subject {
  std::optional<std::string> out;
  std::optional<std::string> gradebook;
  std::optional<std::string> gradebook_column;
  bool github = false;
  std::map<std::string, std::optional<std::string>> report_files;  ///< by a report::Format's option
  std::optional<std::string> json;

  Options file_report_options();
};

/// Throws UsageError now for what would otherwise fail only after the grading.
void check_file_reports(const FileReportArguments& arguments);

/// Said after the terminal report, since a class's table would push them off the screen.
struct FileRemarks {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::vector<std::string> failures;
  bool refused = false;  ///< one of the failures is a UsageError

  /// Notes a failure, so that one report that cannot be written stops no other.
  void attempt(const std::function<void()>& write);
};

/// --json FILE, --github, and each format's own option.
void write_named_reports(const model::Result& result, const FileReportArguments& arguments,
                         FileRemarks& remarks);

/// --out and --gradebook.
void write_out_folder(const model::Result& result, store::OutputFolder& folder,
                      const FileReportArguments& arguments, FileRemarks& remarks);

}  // namespace warpgrade::cli
