#pragma once

// What the commands that grade share.

#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/console.h"
#include "judge/judge.h"
#include "model/result.h"

namespace warpgrade::cli {

/// --backend, --jobs, --no-cache, --no-sandbox, --secret-seed.
std::vector<Option> judging_options();

/// Reads those options and --case. With `--backend auto`, picks one.
judge::Options judge_options(const Arguments& arguments);
/// The same, with the means to time the lab's speed entries.
judge::Options judge_options(const lab::Lab& lab, const Arguments& arguments);

/// --jobs, or the number of cores that this process may use.
int job_count(const Arguments& arguments);

/// --json, --profile and --fail-under, then file_report_options().
std::vector<Option> result_options();

enum class Audience {
  student,     ///< one submission in full; status 1 if points were lost
  instructor,  ///< a line for each submission; status 0 if all are graded
};

/// Prints the terminal report, writes --json and calls write_file_reports(). Returns the exit
/// status, with --fail-under applied. For a student, secrets are withheld from all of them.
int deliver(const model::Result& result, Audience audience, const Arguments& arguments);

/// `deliver` with the terminal report on standard error, where standard output is a program's.
int deliver_beside_output(const model::Result& result, const Arguments& arguments);

/// Throws UsageError for a value of result_options() that would be refused after the grading.
void check_result_options(const Arguments& arguments);

/// Warns if programs are about to run unconfined without --no-sandbox.
void warn_if_unconfined(const judge::Options& options);

// Defined in file_reports.cpp.

/// --out and the other reports that go to files.
std::vector<Option> file_report_options();
/// Throws UsageError now for what would otherwise fail only after the grading.
void check_file_reports(const Arguments& arguments);
/// Said after the terminal report, since a class's table would push them off the screen.
struct FileRemarks {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};
void write_file_reports(const model::Result& result, const Arguments& arguments,
                        FileRemarks& remarks);

// Defined in class.cpp.

/// --class, --shard, --slurm and the like.
std::vector<Option> class_options();

/// Grades everyone in a folder or archive, and delivers the result.
int grade_class(const lab::Lab& lab, const fs::path& path, const Arguments& arguments);

}  // namespace warpgrade::cli
