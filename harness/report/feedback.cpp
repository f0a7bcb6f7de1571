#include "report/feedback.h"

#include "report/github.h"
#include "report/terminal.h"

namespace warpgrade::report {

std::string feedback_text(const model::Result& result, const model::Submission& submission) {
  return without_workflow_commands(
      terminal_report(result, model::withhold_secrets(submission), {.width = 100}));
}

}  // namespace warpgrade::report
