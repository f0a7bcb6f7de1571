// The results.json of PrairieLearn's external grader, with secrets withheld.

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/format.h"
#include "report/wording.h"

namespace warpgrade::report {
namespace {

std::string prairielearn_json(const model::Result& /*result*/,
                              const model::Submission& submission) {
  // PrairieLearn refuses a result of more than 1 MB.
  constexpr size_t kMostBytes = 400'000;
  const model::Submission shown = model::withhold_secrets(submission);
  const std::vector<ScoredItem> items = scored_items(shown);
  const double maximum = model::marked_maximum(shown);
  // What is not gradable costs the student no attempt.
  const bool gradable = shown.status != model::Status::ungraded && maximum > 0;
  nlohmann::ordered_json json;
  json["gradable"] = gradable;
  if (gradable) json["score"] = shown.score / maximum;
  if (!gradable) json["format_errors"] = {describe_ungraded(shown)};
  json["output"] = describe_submission(shown).substr(0, kMostBytes);
  for (const auto& [name, item, explanation] : items) {
    if (!gradable || item->verdict == model::Verdict::ungraded) continue;
    json["tests"].push_back({{"name", name},
                             {"description", printable(item->description)},
                             {"points", item->score},
                             {"max_points", item->max_score},
                             {"output", explanation.substr(0, kMostBytes / 2 / items.size())}});
  }
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

const Registration prairielearn_registration({
    .option = "--prairielearn",
    .help = "Write one submission's result as PrairieLearn's results.json",
    .of_student = prairielearn_json,
    .mark = "\"gradable\"",
});

}  // namespace
}  // namespace warpgrade::report
