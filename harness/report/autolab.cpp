// What Autolab's autograder prints: feedback, then the scores as a last line of JSON.

#include <nlohmann/json.hpp>

#include "report/feedback.h"
#include "report/format.h"

namespace warpgrade::report {
namespace {

std::string autolab_output(const model::Result& result, const model::Submission& submission) {
  nlohmann::json json;
  // Autolab stores scores only for problems that the assessment defines, so there is just one.
  // It stores null as no score, but a line with no problem in it as a zero.
  const bool has_score = submission.status != model::Status::ungraded;
  json["scores"]["Autograder"] = has_score ? nlohmann::json(submission.score) : nlohmann::json();
  return feedback_text(result, submission) + json.dump() + '\n';
}

const Registration autolab_registration({
    .option = "--autolab",
    .help = "Write one submission's feedback and score as Autolab's autograder prints them",
    .of_student = autolab_output,
    .mark = "\n{\"scores\":{\"Autograder\":",
});

}  // namespace
}  // namespace warpgrade::report
