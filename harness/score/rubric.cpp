#include "score/rubric.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "score/rules.h"

namespace warpgrade::score {
namespace {

using model::Verdict;

void settle(model::Item& item, Verdict verdict, double points, std::string note) {
  item.verdict = verdict;
  item.note = std::move(note);
  (verdict == Verdict::skipped ? item.unmeasured_points : item.max_score) = points;
  item.score = verdict == Verdict::passed ? points : 0;
}

bool host_did_the_work(const model::Submission& submission, const std::string& test) {
  return std::ranges::any_of(submission.findings, [&](const model::Fault& fault) {
    return (fault.kind == Kind::no_kernel || fault.kind == Kind::forbidden_library) &&
           fault.severity == Severity::error && std::ranges::count(fault.tests, test) > 0;
  });
}

struct RuleOutcome {
  Verdict verdict;
  std::string note;
  bool condition_unmet = false;
};

RuleOutcome judge_rule(const lab::Lab& lab, const lab::Rule& rule,
                       const std::vector<const model::Test*>& tests,
                       const model::Evidence& evidence, const model::Submission& submission) {
  if (submission.status == model::Status::ungraded) return {Verdict::ungraded, {}};
  for (const model::Test* test : tests) {
    if (!test->output_right || host_did_the_work(submission, test->name)) {
      return {Verdict::failed,
              fmt::format("needs kernels that give the right output in '{}'", test->name)};
    }
  }
  for (const model::Test* test : tests) {
    const model::CaseEvidence& seen = *find_case(evidence, test->name);
    if (!seen.profile && test->verdict == Verdict::failed) {
      return {Verdict::failed, fmt::format("needs a run of '{}' that ends normally", test->name)};
    }
    if (!seen.profile) return {Verdict::ungraded, "the virtual GPU could not count this program"};
    const lab::ConditionOutcome outcome =
        check_on_launches(rule.require, lab.case_named(test->name), seen);
    if (outcome.met) continue;
    if (test->secret) return {Verdict::failed, "not met in a secret test", true};
    return {Verdict::failed, fmt::format("in '{}', {}", test->name, outcome.explanation), true};
  }
  return {Verdict::passed, {}};
}

model::Speed judge_speed(const lab::SpeedTest& spec, const lab::Plan& plan,
                         const model::Evidence& evidence, const model::Submission& submission) {
  model::Speed speed;
  const auto measured = std::ranges::find(evidence.speed, spec.name, &model::Speed::name);
  if (!plan.measures_speed) {
    settle(speed, Verdict::skipped, spec.points, "needs a real GPU");
  } else if (submission.status == model::Status::ungraded) {
    settle(speed, Verdict::ungraded, spec.points, {});
  } else if (std::ranges::count(submission.tests, Verdict::failed, &model::Test::verdict) > 0) {
    settle(speed, Verdict::failed, spec.points, "only a program that passes every test is timed");
  } else if (measured == evidence.speed.end()) {
    settle(speed, Verdict::ungraded, spec.points, "it could not be timed");
  } else {
    speed = *measured;
    const bool waits = speed.verdict == Verdict::ungraded;
    // With no points at stake there is nothing to decide.
    settle(speed, waits && spec.points == 0 ? Verdict::skipped : speed.verdict, spec.points,
           waits ? speed.flag : speed.note);
  }
  if (speed.verdict == Verdict::passed && speed.seconds && speed.baseline_seconds) {
    const double share = *speed.baseline_seconds / *speed.seconds;
    const double earned = share >= spec.full_at ? 1
                          : share <= spec.zero_at
                              ? 0
                              : (share - spec.zero_at) / (spec.full_at - spec.zero_at);
    speed.score = std::min(spec.points, std::round(spec.points * earned * 100) / 100);
  }
  speed.name = spec.name;
  speed.description = spec.test.about;
  return speed;
}

}  // namespace

const model::CaseEvidence* find_case(const model::Evidence& evidence, const std::string& name) {
  const auto found = std::ranges::find(evidence.cases, name, &model::CaseEvidence::name);
  return found == evidence.cases.end() ? nullptr : &*found;
}

std::vector<model::Rule> score_rules(const lab::Lab& lab, const lab::Plan& plan,
                                     const model::Evidence& evidence,
                                     const model::Submission& submission) {
  std::vector<model::Rule> rules;
  for (const lab::Rule& spec : lab.rules) {
    std::vector<const model::Test*> tests;
    for (const model::Test& test : submission.tests) {
      const bool counted = lab.case_named(test.name).backend != lab::Backend::gpu;
      const bool named = spec.cases.empty() || std::ranges::count(spec.cases, test.name) > 0;
      if (counted && named && test.verdict != Verdict::skipped) tests.push_back(&test);
    }
    if (tests.empty() && !plan.whole_lab) continue;
    model::Rule& rule = rules.emplace_back();
    rule.name = spec.name;
    rule.description = spec.about;
    RuleOutcome outcome{Verdict::skipped, "its cases did not run on the virtual GPU"};
    if (plan.measures_counters && !tests.empty()) {
      outcome = judge_rule(lab, spec, tests, evidence, submission);
    }
    if (outcome.condition_unmet) rule.hint = spec.hint;
    settle(rule, outcome.verdict, spec.points, std::move(outcome.note));
  }
  return rules;
}

std::vector<model::Speed> score_speed(const lab::Lab& lab, const lab::Plan& plan,
                                      const model::Evidence& evidence,
                                      const model::Submission& submission) {
  std::vector<model::Speed> entries;
  if (!plan.whole_lab) return entries;
  for (const lab::SpeedTest& spec : lab.speed) {
    entries.push_back(judge_speed(spec, plan, evidence, submission));
  }
  return entries;
}

}  // namespace warpgrade::score
