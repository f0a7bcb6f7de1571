#include "report/gradescope.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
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

std::string gradescope_output(const model::Submission& submission) {
  std::string text;
  if (submission.status == model::Status::ungraded) {
    text += fmt::format("Not graded, so please tell your instructor: {}\n",
                        printable(submission.reason));
  }
  for (const std::string& note : submission.notes) text += printable(note) + '\n';
  for (const model::Fault& fault : submission.findings) text += describe_fault(fault) + '\n';
  return text;
}

}  // namespace

std::string gradescope_json(const model::Submission& submission) {
  const model::Submission shown = model::withhold_secrets(submission);
  nlohmann::ordered_json json;
  json["output"] = gradescope_output(shown);
  // The default format would render a student's HTML.
  json["output_format"] = json["test_output_format"] = json["test_name_format"] = "text";
  json["stdout_visibility"] = "hidden";
  if (shown.status == model::Status::graded) {
    json["score"] = shown.score;
    for (const ScoredItem& item : scored_items(shown))
      json["tests"].push_back(gradescope_test(item));
    for (const model::Speed& speed : shown.speed) {
      if (!speed.seconds || speed.verdict != model::Verdict::passed) continue;
      nlohmann::ordered_json& entry = json["leaderboard"].emplace_back();
      entry["name"] = printable_line(speed.name) + " (ms)";
      entry["value"] = *speed.seconds * 1000;
      entry["order"] = "asc";
    }
  }
  return json.dump(2) + '\n';
}

}  // namespace warpgrade::report
