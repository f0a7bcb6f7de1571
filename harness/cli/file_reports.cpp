#include "cli/file_reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>

#include "base/error.h"
#include "cli/decisions.h"
#include "cli/gradebook_file.h"
#include "model/json.h"
#include "report/folder.h"
#include "report/format.h"
#include "report/github.h"

namespace warpgrade::cli {
namespace {

/// A report that goes to a file of the user's choice.
struct NamedReport {
  report::Format format;
  std::string path;

  store::OutputFile open() const {
    return {path, format.option,
            [&](std::string_view text) { return format.could_have_written(text); }};
  }
};

std::vector<NamedReport> named_reports(const FileReportArguments& arguments) {
  std::vector<NamedReport> reports;
  if (arguments.json && arguments.json != "-") {
    reports.push_back({{.file = "results.json",
                        .option = "--json",
                        .of_result = model::to_json,
                        .mark = R"("lab_digest")"},
                       *arguments.json});
  }
  for (const auto& [option, path] : arguments.report_files) {
    if (path) reports.push_back({report::format_named(option), *path});
  }
  // --out writes these itself, and with the students that it holds from earlier.
  std::erase_if(reports, [&](const NamedReport& report) {
    const auto real = [](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); };
    return arguments.out && !is_stream(report.path) &&
           real(report.path) == real(fs::path(*arguments.out) / report.format.file);
  });
  return reports;
}

void check_named_reports(const FileReportArguments& arguments) {
  std::map<fs::path, std::string> options_by_file;
  for (const NamedReport& report : named_reports(arguments)) {
    const std::string& option = report.format.option;
    if (arguments.class_path && report.format.of_student != nullptr) {
      throw UsageError(option + " takes one submission; --out writes the reports of a class");
    }
    report.open();
    if (is_stream(report.path)) continue;
    std::error_code ignored;
    const fs::path file = fs::weakly_canonical(fs::absolute(report.path), ignored);
    if (const auto [other, added] = options_by_file.emplace(file, option); !added) {
      throw UsageError(fmt::format("{} and {} name the same file", other->second, option));
    }
  }
}

bool is_of_a_class(const model::Result& result) {
  return !result.submissions.empty() && result.submissions.front().hand_in;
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
  Options options{
      {"--out DIR", &out,
       "Write results.json, grades.csv, index.html, each student's feedback and more"},
      {"--gradebook FILE", &gradebook,
       "Fill in this Moodle worksheet or Canvas gradebook, as gradebook.csv in --out"},
      {"--gradebook-column NAME", &gradebook_column,
       "The title or id of the gradebook's column to fill in"},
      {"--github", &github, "Print GitHub Actions annotations, and add to the step summary"}};
  for (const report::Format& format : report::all_formats()) {
    if (!format.option.empty())
      options.push_back({format.option + " FILE", &report_files[format.option], format.help});
  }
  return options;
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
    if (!arguments.cases.empty()) {
      throw UsageError("--gradebook needs scores for the whole lab, and these are of --case");
    }
    if (fs::equivalent(*file, fs::path(*out) / "gradebook.csv", error)) {
      throw UsageError(fmt::format("{} would be overwritten: keep it outside --out", *file));
    }
    if (!arguments.lab.empty()) open_gradebook(arguments.lab, arguments);
  }
  if (!out) return;
  check_adjustments_file(arguments);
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
  for (const NamedReport& report : named_reports(arguments)) {
    remarks.attempt([&] {
      const bool has_secrets = report.format.option == "--json" && is_of_a_class(result);
      if (const auto warning = report.open().write(report.format.render(result), has_secrets)) {
        remarks.warnings.push_back(*warning);
      }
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
