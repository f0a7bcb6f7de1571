#include "model/result.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace warpgrade::model {
namespace {

void withhold(Test& test) {
  Test kept;
  kept.name = test.name;
  kept.verdict = test.verdict;
  kept.score = test.score;
  kept.max_score = test.max_score;
  kept.unmeasured_points = test.unmeasured_points;
  kept.machine_score = test.machine_score;
  kept.secret = true;
  // A skipped test never ran, so its note holds nothing of the case.
  if (test.verdict == Verdict::skipped) kept.note = test.note;
  test = std::move(kept);
}

/// A program chooses its own messages, lines and counts, and which faults it shows, so it could
/// spell out its input with them. Only the kind of each secret test's leading error is kept.
std::vector<Fault> withhold(const std::vector<Fault>& faults, const std::vector<Test>& tests) {
  std::set<std::string> secret;
  for (const Test& test : tests) {
    if (test.secret) secret.insert(test.name);
  }
  std::set<std::string> explained;
  std::vector<Fault> kept;
  std::map<Kind, std::vector<std::string>> tests_by_kind;
  for (Fault fault : faults) {
    if (fault.kind != Kind::compile_error) {
      for (const std::string& test : fault.tests) {
        const bool leads = fault.severity == Severity::error && secret.contains(test) &&
                           explained.insert(test).second;
        if (leads) tests_by_kind[fault.kind].push_back(test);
      }
      std::erase_if(fault.tests, [&](const std::string& test) { return secret.contains(test); });
    }
    if (!fault.secret) kept.push_back(std::move(fault));
  }
  auto after_errors = std::ranges::find(kept, Severity::warning, &Fault::severity);
  for (auto& [kind, names] : tests_by_kind) {
    std::ranges::sort(names);
    const Finding bare{.kind = kind,
                       .message = "in a secret test, whose details are withheld",
                       .hint = "Secret tests follow the same statement, with other inputs."};
    after_errors = kept.insert(after_errors, {bare, std::move(names), true}) + 1;
  }
  return kept;
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 3> kNames{"graded", "ungraded", "pending"};
  return kNames[static_cast<size_t>(status)];
}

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
  submission.findings = withhold(submission.findings, submission.tests);
  return submission;
}

double marked_maximum(const Submission& submission) {
  double maximum = submission.max_score;
  for (const Item& item : submission.manual) {
    if (item.verdict == Verdict::ungraded) maximum -= item.max_score;
  }
  return maximum;
}

bool is_clean(const Submission& submission) {
  const auto failed = [](const Test& test) { return test.verdict == Verdict::failed; };
  const auto is_error = [](const Fault& fault) { return fault.severity == Severity::error; };
  return submission.status != Status::ungraded &&
         submission.score + 1e-9 >= marked_maximum(submission) &&
         std::ranges::none_of(submission.tests, failed) &&
         std::ranges::none_of(submission.findings, is_error);
}

bool has_no_source(const Submission& submission) {
  return submission.status != Status::ungraded && submission.sources.empty() &&
         !submission.findings.empty() && submission.findings.front().kind == Kind::compile_error;
}

std::string format_points(double points) {
  std::string text = fmt::format("{:.2f}", points);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string describe_score(const Submission& submission) {
  if (submission.status != Status::graded) return std::string(name_of(submission.status));
  return fmt::format("{} / {}", format_points(submission.score),
                     format_points(submission.max_score));
}

}  // namespace warpgrade::model
