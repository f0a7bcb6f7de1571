#include "cli/file_reports.h"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "base/error.h"
#include "intake/names.h"
#include "lab/catalog.h"
#include "report/folder.h"
#include "report/github.h"
#include "report/gradebook.h"
#include "report/gradescope.h"
#include "report/junit.h"

namespace warpgrade::cli {
namespace {

/// A stored result has the lab's name, but a gradebook more often has its alias.
std::vector<std::string> names_of_lab(const std::string& word) {
  try {
    lab::Lab lab = lab::find_lab(word);
    lab.aliases.insert(lab.aliases.end(), {lab.name, lab.title});
    return lab.aliases;
  } catch (const UsageError&) {
    return {word};
  }
}

report::Gradebook open_gradebook(const std::string& lab, const FileReportArguments& arguments) {
  const std::string file = *arguments.gradebook;
  std::error_code ignored;
  if (!fs::exists(file, ignored) || fs::is_directory(file, ignored)) {
    throw UsageError(fmt::format("there is no gradebook file {}", file));
  }
  return {read_file(file), file, {arguments.gradebook_column.value_or(""), names_of_lab(lab)}};
}

void write_gradebook(const model::Result& result, const FileReportArguments& arguments,
                     FileRemarks& remarks) {
  const report::Gradebook::Filled filled =
      open_gradebook(arguments.lab.empty() ? result.lab : arguments.lab, arguments).fill(result);
  const fs::path file = fs::path(*arguments.out) / "gradebook.csv";
  write_file(file, filled.text);
  remarks.notes.push_back(fmt::format("{}: {}", filled.summary, file.string()));
  for (const std::string& warning : filled.warnings) remarks.warnings.push_back(warning);
}

/// They could be uploaded or sent by mistake. They stay, since the instructor may have edited them.
void warn_of_stale_files(const model::Result& result, const FileReportArguments& arguments,
                         FileRemarks& remarks) {
  const fs::path out = *arguments.out;
  std::vector<std::string> stale = report::stale_feedback(result, out);
  if (!arguments.gradebook && fs::exists(out / "gradebook.csv")) {
    stale.insert(stale.begin(), "gradebook.csv");
  }
  if (stale.empty()) return;
  remarks.warnings.push_back(fmt::format("left in {} from an earlier grading: {}", out.string(),
                                         intake::list_names(stale)));
}

/// Where the submission's files lie in the repository.
std::string folder_in_repository(const model::Result& result,
                                 const FileReportArguments& arguments) {
  if (result.submissions.size() != 1 || result.submissions[0].sources.empty()) return "";
  const char* workspace = std::getenv("GITHUB_WORKSPACE");
  std::vector<std::string> paths = arguments.paths;
  paths.emplace_back(".");
  std::error_code ignored;
  for (const std::string& path : paths) {
    for (fs::path folder = fs::absolute(path); folder.has_relative_path();
         folder = folder.parent_path()) {
      if (!fs::exists(folder / result.submissions[0].sources[0].path, ignored)) continue;
      const fs::path relative = fs::proximate(folder, workspace != nullptr ? workspace : ".");
      return relative == "." ? "" : relative.string();
    }
  }
  return "";
}

void report_to_github(const model::Result& result, const FileReportArguments& arguments) {
  // The runner reads commands from both streams. Standard output may be taken by JSON.
  std::FILE* stream = arguments.json == "-" ? stderr : stdout;
  std::fputs(report::github_annotations(result, folder_in_repository(result, arguments)).c_str(),
             stream);
  std::fflush(stream);
  const char* summary = std::getenv("GITHUB_STEP_SUMMARY");
  if (summary == nullptr || *summary == '\0') return;
  std::ofstream file(summary, std::ios::app);
  if (!(file << report::github_summary(result) << std::flush)) {
    throw GraderFailure(fmt::format("cannot write the step summary {}", summary));
  }
}

}  // namespace

Options FileReportArguments::file_report_options() {
  return {{"--out DIR", &out,
           "Write results.json, grades.csv, index.html, junit.xml and each student's feedback"},
          {"--gradebook FILE", &gradebook,
           "Fill in this Moodle worksheet or Canvas gradebook, as gradebook.csv in --out"},
          {"--gradebook-column NAME", &gradebook_column,
           "The title or id of the gradebook's column to fill in"},
          {"--junit FILE", &junit, "Write the result as JUnit XML"},
          {"--github", &github, "Print GitHub Actions annotations, and add to the step summary"},
          {"--gradescope FILE", &gradescope,
           "Write one submission's result as Gradescope's results.json"}};
}

void check_file_reports(const FileReportArguments& arguments) {
  const std::optional<std::string>& out = arguments.out;
  std::error_code error;
  if (arguments.gradebook_column && !arguments.gradebook) {
    throw UsageError("--gradebook-column needs --gradebook FILE");
  }
  if (const auto& file = arguments.gradebook) {
    if (!out) throw UsageError("--gradebook needs --out DIR, where the filled-in copy goes");
    if (fs::equivalent(*file, fs::path(*out) / "gradebook.csv", error)) {
      throw UsageError(fmt::format("{} would be overwritten: keep it outside --out", *file));
    }
    if (!arguments.lab.empty()) open_gradebook(arguments.lab, arguments);
  }
  if (!out) return;
  if (const auto& path = arguments.class_path; path && fs::equivalent(*path, *out, error)) {
    throw UsageError("--out must not be the class's own folder");
  }
  fs::create_directories(*out, error);
  if (error && error != std::errc::no_space_on_device) {
    throw UsageError(fmt::format("cannot make the folder {} for --out: {}", *out, error.message()));
  }
}

void write_file_reports(const model::Result& result, const FileReportArguments& arguments,
                        FileRemarks& remarks) {
  if (const auto& file = arguments.junit) write_file(*file, report::junit_xml(result));
  if (const auto& file = arguments.gradescope) {
    if (result.submissions.size() != 1) throw UsageError("--gradescope takes one submission");
    write_file(*file, report::gradescope_json(result.submissions.front()));
  }
  if (arguments.github) report_to_github(result, arguments);
  if (const auto& out = arguments.out) {
    report::write_report_folder(result, *out);
    remarks.notes.push_back(
        fmt::format("wrote the reports: open {}", (fs::path(*out) / "index.html").string()));
    warn_of_stale_files(result, arguments, remarks);
  }
  if (arguments.gradebook) write_gradebook(result, arguments, remarks);
}

}  // namespace warpgrade::cli
