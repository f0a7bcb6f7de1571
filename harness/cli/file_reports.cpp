#include "cli/file_reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <map>

#include "base/error.h"
#include "lab/catalog.h"
#include "model/json.h"
#include "report/folder.h"
#include "report/github.h"
#include "report/gradebook.h"
#include "report/gradescope.h"
#include "report/junit.h"

namespace warpgrade::cli {
namespace {

constexpr const char* kNoGradebookFromCases =
    "--gradebook needs scores for the whole lab, and these are of --case";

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

void add_gradebook(const model::Result& result, store::OutputFolder& folder,
                   const FileReportArguments& arguments, FileRemarks& remarks) {
  if (!result.only_cases.empty()) throw UsageError(kNoGradebookFromCases);
  const report::Gradebook::Filled filled =
      open_gradebook(arguments.lab.empty() ? result.lab : arguments.lab, arguments).fill(result);
  folder.add("gradebook.csv", filled.text);
  remarks.notes.push_back(
      fmt::format("{}: {}", filled.summary, (folder.path() / "gradebook.csv").string()));
  for (const std::string& warning : filled.warnings) remarks.warnings.push_back(warning);
}

/// A report that goes to a file of the user's choice.
struct NamedReport {
  const char* option;
  std::optional<std::string> FileReportArguments::* file;
  std::string (*render)(const model::Result&);
  std::string_view mark;  ///< what tells an earlier report of this kind from other files

  std::optional<store::OutputFile> open(const FileReportArguments& arguments) const {
    const std::optional<std::string>& path = arguments.*file;
    if (!path || (file == &FileReportArguments::json && path == "-")) return std::nullopt;
    return store::OutputFile(*path, option, [&](std::string_view text) {
      return (text.starts_with('{') || text.starts_with("<?xml")) &&
             text.find(mark) != std::string_view::npos;
    });
  }
};

std::string gradescope_of_one(const model::Result& result) {
  if (result.submissions.size() != 1) throw UsageError("--gradescope takes one submission");
  return report::gradescope_json(result.submissions.front());
}

constexpr std::array<NamedReport, 3> kNamedReports{{
    {"--json", &FileReportArguments::json, model::to_json, R"("lab_digest")"},
    {"--junit", &FileReportArguments::junit, report::junit_xml, "?>\n<testsuites name="},
    {"--gradescope", &FileReportArguments::gradescope, gradescope_of_one, R"("stdout_visibility")"},
}};

void check_named_reports(const FileReportArguments& arguments) {
  std::map<fs::path, const char*> options_by_file;
  for (const NamedReport& report : kNamedReports) {
    if (!report.open(arguments) || is_stream(*(arguments.*report.file))) continue;
    std::error_code ignored;
    const fs::path file = fs::weakly_canonical(fs::absolute(*(arguments.*report.file)), ignored);
    if (const auto [other, added] = options_by_file.emplace(file, report.option); !added) {
      throw UsageError(fmt::format("{} and {} name the same file", other->second, report.option));
    }
  }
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
  for (const std::string& path : arguments.paths) store::protect_input(path);
  for (const auto& path : {arguments.class_path, arguments.gradebook}) {
    if (path) store::protect_input(*path);
  }
  check_named_reports(arguments);
  if (arguments.gradebook_column && !arguments.gradebook) {
    throw UsageError("--gradebook-column needs --gradebook FILE");
  }
  if (const auto& file = arguments.gradebook) {
    if (!out) throw UsageError("--gradebook needs --out DIR, where the filled-in copy goes");
    if (!arguments.cases.empty()) throw UsageError(kNoGradebookFromCases);
    if (fs::equivalent(*file, fs::path(*out) / "gradebook.csv", error)) {
      throw UsageError(fmt::format("{} would be overwritten: keep it outside --out", *file));
    }
    if (!arguments.lab.empty()) open_gradebook(arguments.lab, arguments);
  }
  if (!out) return;
  if (const auto& path = arguments.class_path; path && fs::equivalent(*path, *out, error)) {
    throw UsageError("--out must not be the class's own folder");
  }
  // A class's reports hold everybody's scores, and the secret cases.
  if (fs::create_directories(*out, error) && arguments.paths.empty()) {
    make_private_folder(fs::canonical(*out));
  }
  if (error && error != std::errc::no_space_on_device) {
    throw UsageError(fmt::format("cannot make the folder {} for --out: {}", *out, error.message()));
  }
}

void FileRemarks::attempt(const std::function<void()>& write) {
  try {
    write();
  } catch (const UsageError& error) {
    failures.emplace_back(error.what());
    refused = true;
  } catch (const std::exception& error) {
    failures.emplace_back(error.what());
  }
}

void write_named_reports(const model::Result& result, const FileReportArguments& arguments,
                         FileRemarks& remarks) {
  for (const NamedReport& report : kNamedReports) {
    remarks.attempt([&] {
      const std::optional<store::OutputFile> file = report.open(arguments);
      if (!file) return;
      if (const auto warning = file->write(report.render(result)))
        remarks.warnings.push_back(*warning);
    });
  }
  if (arguments.github) remarks.attempt([&] { report_to_github(result, arguments); });
}

void write_out_folder(const model::Result& result, store::OutputFolder& folder,
                      const FileReportArguments& arguments, FileRemarks& remarks) {
  report::add_reports(result, folder);
  if (arguments.gradebook) {
    remarks.attempt([&] { add_gradebook(result, folder, arguments, remarks); });
  } else if (folder.is_ours("gradebook.csv")) {
    remarks.warnings.push_back(
        fmt::format("{} is from an earlier grading: --gradebook fills it again",
                    (folder.path() / "gradebook.csv").string()));
  }
  const store::OutputFolder::Outcome outcome = folder.commit();
  std::ranges::copy(outcome.warnings, std::back_inserter(remarks.warnings));
  outcome.throw_if_failed();
  remarks.notes.push_back(
      fmt::format("wrote the reports: open {}", (folder.path() / "index.html").string()));
}

}  // namespace warpgrade::cli
