#include "result/result.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpgrade::result {
namespace {

constexpr std::string_view kWithheld = "the details of secret tests are withheld";

void withhold(Test& test) {
  Test kept;
  kept.name = test.name;
  kept.verdict = test.verdict;
  kept.score = test.score;
  kept.max_score = test.max_score;
  kept.unmeasured_points = test.unmeasured_points;
  kept.secret = true;
  // A skipped test never ran, so its note holds nothing of the case.
  if (test.verdict == Verdict::skipped) kept.note = test.note;
  test = std::move(kept);
}

/// A program chooses its own messages, lines and counts, and could spell out its input with them.
/// So only the kind of each error is kept.
std::vector<Fault> withhold(std::vector<Fault> faults) {
  std::vector<Fault> kept;
  for (Fault& fault : faults) {
    if (!fault.secret) {
      kept.push_back(std::move(fault));
      continue;
    }
    if (fault.severity != Severity::error) continue;
    auto same = std::ranges::find_if(
        kept, [&](const Fault& other) { return other.secret && other.kind == fault.kind; });
    if (same == kept.end()) {
      same = kept.emplace(kept.end());
      same->kind = fault.kind;
      same->message = kWithheld;
      same->hint = "Secret tests follow the same statement, with other inputs.";
      same->secret = true;
    }
    for (std::string& test : fault.tests) {
      if (std::ranges::count(same->tests, test) == 0) same->tests.push_back(std::move(test));
    }
  }
  return kept;
}

}  // namespace

std::string_view name_of(Status status) { return status == Status::graded ? "graded" : "ungraded"; }

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 4> kNames{"passed", "failed", "skipped", "ungraded"};
  return kNames[static_cast<size_t>(verdict)];
}

std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

Submission withhold_secrets(Submission submission) {
  for (Test& test : submission.tests) {
    if (test.secret) withhold(test);
  }
  submission.findings = withhold(std::move(submission.findings));
  return submission;
}

bool is_clean(const Submission& submission) {
  const auto failed = [](const Test& test) { return test.verdict == Verdict::failed; };
  const auto is_error = [](const Fault& fault) { return fault.severity == Severity::error; };
  return submission.status == Status::graded && submission.score >= submission.max_score &&
         std::ranges::none_of(submission.tests, failed) &&
         std::ranges::none_of(submission.findings, is_error);
}

std::string format_points(double points) {
  std::string text = fmt::format("{:.2f}", points);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

}  // namespace warpgrade::result
