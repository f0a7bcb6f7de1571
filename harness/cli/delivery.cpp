#include "cli/delivery.h"

#include <unistd.h>

#include <algorithm>

#include "cli/console.h"
#include "cli/decisions.h"
#include "model/json.h"
#include "report/github.h"
#include "report/terminal.h"
#include "similarity/similarity.h"

namespace warpgrade::cli {
namespace {

int exit_status(const model::Result& result, Audience audience, const ResultArguments& arguments) {
  const std::optional<double> threshold = arguments.fail_under;
  int status = kExitPassed;
  for (const model::Submission& submission : result.submissions) {
    if (submission.status == model::Status::ungraded) return kExitUngraded;
    const bool enough =
        threshold ? submission.score * 100 + 1e-6 >= *threshold * model::marked_maximum(submission)
                  : audience == Audience::instructor || model::is_clean(submission);
    if (!enough) status = kExitPointsLost;
  }
  return status;
}

/// Returns the result as it is to be shown.
model::Result write_files(const model::Result& graded, Audience audience,
                          const ResultArguments& arguments, FileRemarks& remarks) {
  std::optional<store::OutputFolder> folder;
  std::optional<model::Result> earlier;
  std::optional<model::Result> whole;
  if (arguments.out) {
    remarks.attempt([&] {
      earlier = stored_class(folder.emplace(*arguments.out), audience);
      whole = with_stored_class(graded, earlier, *folder, remarks);
      // People grade one student after another into a folder, to collect their feedback.
      if (audience == Audience::student) folder->keep_stale();
    });
  }
  const bool has_folder = whole.has_value();
  if (!has_folder) whole = graded;
  // A bad adjustment stops every report, since any of them could give a wrong grade.
  decide_for_delivery(*whole, earlier, arguments, remarks);
  if (has_folder) {
    remarks.attempt([&] {
      whole->similar = similarity::similar_pairs(*whole);
      if (!earlier || note_regrade(*whole, *earlier, *folder, remarks))
        folder->retire("gradebook.csv");
      write_out_folder(*whole, *folder, arguments, remarks);
    });
  }
  model::Result shown = part_of(std::move(*whole), graded);
  write_named_reports(shown, arguments, remarks);
  return shown;
}

int deliver_to(int descriptor, const model::Result& graded, Audience audience,
               const ResultArguments& arguments) {
  // The files come first, since a closed pipe ends this process.
  FileRemarks remarks;
  const model::Result result = write_files(graded, audience, arguments, remarks);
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
  if (descriptor == STDOUT_FILENO) {
    print(text);
  } else {
    std::fputs(text.c_str(), stderr);
  }
  std::ranges::for_each(remarks.notes, note);
  std::ranges::for_each(remarks.warnings, warn);
  if (json == "-") print(model::to_json(result));
  std::ranges::for_each(remarks.failures, complain);
  if (!remarks.failures.empty()) return remarks.refused ? kExitUsage : kExitUngraded;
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
  check_file_reports(arguments);
  check_out_folder(arguments, arguments.paths.empty() ? Audience::instructor : Audience::student);
}

int deliver(model::Result result, Audience audience, const ResultArguments& arguments) {
  if (!arguments.cases.empty()) result.only_cases = arguments.cases;
  if (audience == Audience::student && !arguments.show_secrets) {
    for (model::Submission& submission : result.submissions) {
      submission = model::withhold_secrets(std::move(submission));
    }
  }
  return deliver_to(STDOUT_FILENO, result, audience, arguments);
}

int deliver_beside_output(const model::Result& result, const ResultArguments& arguments) {
  // The program's output may have ended in the middle of a line.
  if (::isatty(STDERR_FILENO) != 0) std::fputs("\n", stderr);
  return deliver_to(STDERR_FILENO, result, Audience::student, arguments);
}

}  // namespace warpgrade::cli
