#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/decisions.h"
#include "cli/delivery.h"
#include "cli/hand_ins.h"
#include "cli/stored_results.h"
#include "term/adjustments.h"

namespace warpgrade::cli {
namespace {

struct ReportArguments : ResultArguments {
  std::string result;
  std::optional<std::string> student;

  Options options() {
    return Options{{"RESULT", &result, "A JSON result, or an --out folder", Need::required},
                   {"--student ID", &student, "Only this student, in full"}} +
           result_options();
  }
};

void keep_only(model::Result& result, const std::string& id) {
  std::vector<std::string> ids(result.submissions.size());
  std::ranges::transform(result.submissions, ids.begin(), &model::Submission::id);
  std::erase_if(result.submissions, [&](const model::Submission& one) { return one.id != id; });
  forget_absent_students(result);
  if (!result.submissions.empty()) return;
  const std::optional<std::string> nearest = nearest_word(id, ids);
  throw UsageError(fmt::format("the result has no student '{}'{}", id,
                               nearest ? fmt::format("; did you mean '{}'?", *nearest) : ""));
}

int run_report(const ReportArguments& arguments) {
  protect_stored_result(arguments.result, arguments.out);
  check_result_options(arguments);
  const std::string& path = arguments.result;
  model::Result result = read_stored_result(path);
  if (arguments.student) keep_only(result, *arguments.student);
  const fs::path folder = result_file(path).parent_path();
  copy_documents(result, fs::absolute(result_file(path)).parent_path(), arguments.out);
  std::error_code absent;
  if (!arguments.out && fs::last_write_time(folder / term::kAdjustmentsFile, absent) >
                            fs::last_write_time(result_file(path), absent)) {
    note(fmt::format(
        "the files in {0} are older than its adjustments: add --out {0} to write them again",
        folder.empty() ? "." : shell_word(folder)));
  }
  return deliver(std::move(result), arguments.student ? Audience::student : Audience::instructor,
                 arguments);
}

const Registration report_registration(
    run_report,
    {
        .name = "report",
        .summary = "Show a stored result, or write its reports again",
        .examples = {{"grade report results --student student-07", "See one student's faults"},
                     {"grade report results --out results --gradebook worksheet.csv",
                      "Fill in a gradebook after grading"}},
    });

}  // namespace
}  // namespace warpgrade::cli
