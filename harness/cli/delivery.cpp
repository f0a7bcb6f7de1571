#include "cli/delivery.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "base/files.h"
#include "cli/console.h"
#include "model/json.h"
#include "report/github.h"
#include "report/terminal.h"

namespace warpgrade::cli {
namespace {

int exit_status(const model::Result& result, Audience audience, const ResultArguments& arguments) {
  const std::optional<double> threshold = arguments.fail_under;
  int status = kExitPassed;
  for (const model::Submission& submission : result.submissions) {
    if (submission.status == model::Status::ungraded) return kExitUngraded;
    const bool enough = threshold
                            ? submission.score * 100 + 1e-6 >= *threshold * submission.max_score
                            : audience == Audience::instructor || model::is_clean(submission);
    if (!enough) status = kExitPointsLost;
  }
  return status;
}

void write_json(const model::Result& result, const std::string& target) {
  const std::string json = model::to_json(result);
  std::error_code ignored;
  if (target == "-") {
    print(json);
  } else if (fs::is_other(target, ignored) || fs::is_symlink(target, ignored)) {
    // Replacing /dev/null or a pipe with a file would be a surprise.
    std::ofstream stream(target);
    if (!(stream << json << std::flush)) throw GraderFailure("cannot write " + target);
  } else {
    write_file(fs::absolute(target), json);
  }
}

int deliver_to(int descriptor, const model::Result& result, Audience audience,
               const ResultArguments& arguments) {
  const std::optional<std::string>& json = arguments.json;
  if (json == "-") descriptor = STDERR_FILENO;
  report::TerminalStyle style = report::terminal_style_for(descriptor);
  style.profile = arguments.profile;
  style.output = !arguments.cases.empty();
  std::string text;
  if (audience == Audience::instructor) {
    text = report::terminal_class_report(result, style);
  } else {
    for (const model::Submission& submission : result.submissions) {
      text += report::terminal_report(result, submission, style);
    }
  }
  text = report::without_workflow_commands(text);
  // The files come first, since a closed pipe ends this process. Yet one that cannot be written
  // must not lose the report.
  std::exception_ptr failure;
  FileRemarks remarks;
  try {
    if (json && json != "-") write_json(result, *json);
    write_file_reports(result, arguments, remarks);
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  if (descriptor == STDOUT_FILENO) {
    print(text);
  } else {
    std::fputs(text.c_str(), stderr);
  }
  std::ranges::for_each(remarks.notes, note);
  std::ranges::for_each(remarks.warnings, warn);
  if (json == "-") write_json(result, *json);
  if (failure) std::rethrow_exception(failure);
  return exit_status(result, audience, arguments);
}

}  // namespace

Options ResultArguments::result_options() {
  return Options{{"--json FILE", &json,
                  "Write the result as JSON; with -, standard output holds only that"},
                 {"--profile", &profile, "Show the memory counters beside the source"},
                 {"--fail-under PERCENT", Number<double>{&fail_under, 0, 100, "%"},
                  "Exit with 1 only for a score below this share of the points"},
                 {"--show-secrets", &show_secrets,
                  "Show the details of one submission's secret cases"}} +
         file_report_options();
}

void check_result_options(const ResultArguments& arguments) {
  std::error_code ignored;
  if (const auto& json = arguments.json; json && fs::is_directory(*json, ignored)) {
    throw UsageError(fmt::format("--json needs a file, and {} is a folder", *json));
  }
  check_file_reports(arguments);
}

int deliver(const model::Result& result, Audience audience, const ResultArguments& arguments) {
  if (audience == Audience::instructor || arguments.show_secrets) {
    return deliver_to(STDOUT_FILENO, result, audience, arguments);
  }
  model::Result withheld = result;
  for (model::Submission& submission : withheld.submissions) {
    submission = model::withhold_secrets(std::move(submission));
  }
  return deliver_to(STDOUT_FILENO, withheld, audience, arguments);
}

int deliver_beside_output(const model::Result& result, const ResultArguments& arguments) {
  // The program's output may have ended in the middle of a line.
  if (::isatty(STDERR_FILENO) != 0) std::fputs("\n", stderr);
  return deliver_to(STDERR_FILENO, result, Audience::student, arguments);
}

}  // namespace warpgrade::cli
