// Gradescope's results.json, with secrets withheld.

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/format.h"
#include "report/wording.h"

namespace warpgrade::report {
namespace {

nlohmann::ordered_json gradescope_test(const ScoredItem& scored) {
  const model::Item& item = *scored.item;
  nlohmann::ordered_json test;
  test["name"] = scored.name;
  test["score"] = item.score;
  test["max_score"] = item.max_score;
  if (item.verdict == model::Verdict::passed || item.verdict == model::Verdict::failed) {
    test["status"] = model::name_of(item.verdict);
  }
  test["output"] = scored.explanation;
  test["name_format"] = test["output_format"] = "text";
  test["visibility"] = "visible";
  return test;
}

std::string gradescope_json(const model::Result& /*result*/, const model::Submission& submission) {
  const model::Submission shown = model::withhold_secrets(submission);
  nlohmann::ordered_json json;
  json["output"] = describe_submission(shown);
  // The default format would render a student's HTML.
  json["output_format"] = json["test_output_format"] = json["test_name_format"] = "text";
  json["stdout_visibility"] = "hidden";
  json["extra_data"]["status"] = model::name_of(shown.status);
  if (shown.status == model::Status::ungraded) {
    // The format demands a score, of the whole or of every test, and has no word for "ungraded".
    // 0 of 0 gives none and takes none.
    const model::Item nothing{.verdict = model::Verdict::failed};
    json["tests"].push_back(
        gradescope_test({"Not graded: this is not a zero", &nothing, describe_ungraded(shown)}));
    return json.dump(2) + '\n';
  }
  json["score"] = shown.score;
  for (const ScoredItem& item : scored_items(shown)) {
    if (item.item->verdict != model::Verdict::ungraded)
      json["tests"].push_back(gradescope_test(item));
  }
  for (const model::Speed& speed : shown.speed) {
    if (!speed.seconds || speed.verdict != model::Verdict::passed) continue;
    nlohmann::ordered_json& entry = json["leaderboard"].emplace_back();
    entry["name"] = printable_line(speed.name) + " (ms)";
    entry["value"] = *speed.seconds * 1000;
    entry["order"] = "asc";
  }
  return json.dump(2) + '\n';
}

const Registration gradescope_registration({
    .file = "gradescope/*.json",
    .option = "--gradescope",
    .help = "Write one submission's result as Gradescope's results.json",
    .of_student = gradescope_json,
    .mark = "\"stdout_visibility\"",
});

}  // namespace
}  // namespace warpgrade::report
