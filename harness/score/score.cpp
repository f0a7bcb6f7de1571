#include "score/score.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "lab/measures.h"
#include "score/faults.h"
#include "score/profile_sum.h"
#include "score/rubric.h"
#include "score/smallest_case.h"

namespace warpgrade::score {
namespace {

using model::Verdict;

/// To a millionth, so that thirds add up to a whole and every report prints the same total.
double rounded_points(double points) { return std::round(points * 1e6) / 1e6; }

bool is_error(const Finding& finding) { return finding.severity == Severity::error; }

bool is_about_the_answer(Kind kind) { return row_of(kind).effect == Effect::about_answer; }

using Policies = std::map<Kind, lab::FindingPolicy>;

/// The share of a test's points that an error takes. No lab can pay for what does not compile.
double cost_of(const Policies& policies, Kind kind) {
  const auto policy = policies.find(kind);
  if (policy == policies.end() || kind == Kind::compile_error) return row_of(kind).cost;
  return policy->second.cost.value_or(row_of(kind).cost);
}

/// No lab can make a wrong answer a mere warning, or grade what Warpgrade could not run.
void apply_severities(const Policies& policies, std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    const auto policy = policies.find(finding.kind);
    if (policy == policies.end() || !policy->second.severity) continue;
    if (is_about_the_answer(finding.kind) || finding.kind == Kind::unsupported) continue;
    finding.severity = *policy->second.severity;
  }
}

/// For each case whose right answer the kernels did not produce, why that is thought. A case
/// without counters takes the lab's own condition from the others, if they all fail it.
std::map<std::string, std::string> idle_cases(const lab::Lab& lab,
                                              const model::Evidence& evidence) {
  std::map<std::string, std::string> idle;
  if (!lab.needs_kernels) return idle;
  bool any_met = false;
  bool any_unmet = false;
  for (const model::CaseEvidence& test : evidence.cases) {
    if (!test.host_work.empty()) idle[test.name] = test.host_work;
    if (!test.output_right || !test.profile) continue;
    const lab::ConditionOutcome outcome = lab.kernel_work.check(
        lab::run_values(lab.case_named(test.name), test.sizes, *test.profile));
    (outcome.met ? any_met : any_unmet) = true;
    if (outcome.met) continue;
    idle.emplace(test.name, test.profile->kernels.empty() ? "no kernel ran" : outcome.explanation);
  }
  if (any_met || !any_unmet) return idle;
  for (const model::CaseEvidence& test : evidence.cases) {
    if (test.output_right) idle.emplace(test.name, "as in every case that was checked");
  }
  return idle;
}

Finding no_kernel_finding(const lab::Lab& lab, const std::string& why) {
  if (lab.outputs.empty()) {
    return {.kind = Kind::no_kernel,
            .message = "the program says that it is right, but kernels did not earn that: " + why,
            .hint = "Compute the result in a kernel, and keep the check that compares it."};
  }
  return {.kind = Kind::no_kernel,
          .message = "the answer is right, but kernels did not compute it: " + why,
          .hint =
              "Copy the input to the device, compute the result in a kernel, and hand in what "
              "you copy back."};
}

/// A public case's hint is worded later, with those of the others that failed.
void set_case_hint(const lab::Case& test, std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    if (finding.kind != Kind::wrong_answer || (test.secret && test.hint.empty())) continue;
    finding.hint = test.secret ? test.hint : "";
  }
}

std::string note_for(const std::vector<Finding>& findings, const model::CaseEvidence& seen) {
  const Finding& leading = findings.front();
  std::string note(name_of(leading.kind));
  if (leading.kind == Kind::wrong_answer) return printable_line(leading.message);
  if (leading.place.line != 0) note += fmt::format(" at line {}", leading.place.line);
  if (seen.output_right) return "right output, but " + note;
  const bool wrong = std::ranges::count(findings, Kind::wrong_answer, &Finding::kind) > 0;
  return wrong ? "wrong output, and " + note : note;
}

/// Sets the verdict and points of a test that ran, and leaves in `findings` what is worth showing.
void grade_test(const Policies& policies, const model::CaseEvidence& seen,
                std::vector<Finding>& findings, model::Test& test) {
  // An output that was not right has a finding about it, which may not be of a kind that says so.
  const bool judged_wrong = std::ranges::any_of(
      findings, [](const Finding& finding) { return is_about_the_answer(finding.kind); });
  if (!seen.output_right && !judged_wrong) {
    findings.push_back({.kind = Kind::no_output, .message = "the answer could not be read"});
  }
  apply_severities(policies, findings);
  double lost = 0;
  for (const Finding& finding : findings) {
    if (is_error(finding)) lost = std::max(lost, cost_of(policies, finding.kind));
  }
  lead_with_causes(findings);
  test.verdict = Verdict::passed;
  test.score = lost == 0 ? test.max_score : rounded_points(test.max_score * (1 - lost));
  if (findings.empty() || !is_error(findings.front())) return;
  test.verdict = findings.front().kind == Kind::unsupported ? Verdict::ungraded : Verdict::failed;
  if (test.verdict == Verdict::ungraded) test.score = 0;
  test.note = note_for(findings, seen);
}

void copy_observations(const model::CaseEvidence& seen, model::Test& test) {
  test.output_right = seen.output_right;
  test.output = seen.output;
  test.timers = seen.timers;
  test.picture = seen.picture;
  test.profile = seen.profile;
  if (!test.profile) return;
  test.profile->launches.clear();
  for (KernelProfile& kernel : test.profile->kernels) kernel.lines.clear();
}

model::Test unscored_test(const lab::Plan::Entry& entry, const std::string& rerun_prefix) {
  const lab::Case& spec = *entry.test;
  model::Test test{{.name = spec.name, .description = spec.about, .note = entry.skipped_because}};
  test.secret = spec.secret;
  if (!entry.skipped_because.empty()) {
    test.unmeasured_points = spec.points;
    return test;
  }
  test.verdict = Verdict::ungraded;
  test.max_score = spec.points;
  if (!rerun_prefix.empty()) test.rerun = fmt::format("{} --case {}", rerun_prefix, spec.name);
  return test;
}

void score_tests(const lab::Lab& lab, const model::Evidence& evidence,
                 model::Submission& submission) {
  const std::map<std::string, std::string> idle = idle_cases(lab, evidence);
  FaultList faults;
  for (const bool secret : {false, true}) {
    for (model::Test& test : submission.tests) {
      if (test.secret != secret || test.verdict == Verdict::skipped) continue;
      const model::CaseEvidence* found = find_case(evidence, test.name);
      if (found == nullptr && evidence.built) continue;
      const model::CaseEvidence not_run;
      const model::CaseEvidence& seen = found != nullptr ? *found : not_run;
      std::vector<Finding> findings = evidence.built ? seen.findings : evidence.build_findings;
      if (idle.contains(test.name)) findings.push_back(no_kernel_finding(lab, idle.at(test.name)));
      set_case_hint(lab.case_named(test.name), findings);
      grade_test(lab.findings, seen, findings, test);
      copy_observations(seen, test);
      for (const Finding& finding : findings) {
        faults.add(finding, test.name, secret && evidence.built);
      }
      if (!secret && seen.profile) add_profile(submission.profile, *seen.profile);
    }
  }
  submission.findings = std::move(faults).sorted();
  show_smallest_cases(lab, evidence, submission.findings);
}

std::string reason_ungraded(const model::Submission& submission) {
  for (const model::Fault& fault : submission.findings) {
    if (fault.kind == Kind::unsupported && is_error(fault) && !fault.secret) return fault.message;
  }
  return "a test needs something that Warpgrade does not support";
}

void add_up(model::Submission& submission) {
  const auto add = [&](const auto& items) {
    for (const model::Item& item : items) {
      submission.score += item.score;
      submission.max_score += item.max_score;
      submission.unmeasured_points += item.unmeasured_points;
    }
  };
  add(submission.tests);
  add(submission.rules);
  add(submission.speed);
  for (double* total : {&submission.score, &submission.max_score, &submission.unmeasured_points}) {
    *total = rounded_points(*total);
  }
}

model::Submission unscored_submission(const model::Evidence& evidence) {
  return {.reason = evidence.failure,
          .sandbox = evidence.sandbox,
          .findings_from = evidence.findings_from,
          .notes = evidence.notes,
          .sources = evidence.sources};
}

/// Once the tests are scored.
void conclude_tests(const model::Evidence& evidence, model::Submission& submission) {
  if (evidence.built && evidence.failure.empty()) {
    for (const Finding& warning : evidence.build_findings) submission.findings.push_back({warning});
  }
  if (std::ranges::count(submission.tests, Verdict::ungraded, &model::Test::verdict) == 0) return;
  submission.status = model::Status::ungraded;
  if (submission.reason.empty()) submission.reason = reason_ungraded(submission);
}

/// Points that this machine should have measured and did not stay in the maximum, and wait.
template <class Items>
void wait_for_undecided(const Items& items, model::Submission& submission) {
  for (const model::Item& item : items) {
    if (item.verdict != Verdict::ungraded || submission.status != model::Status::graded) continue;
    submission.status = model::Status::ungraded;
    submission.reason =
        fmt::format("'{}' needs the instructor's decision: {}", item.name, item.note);
  }
}

}  // namespace

model::Submission score_evidence(const lab::Lab& lab, const lab::Plan& plan,
                                 const model::Evidence& evidence, const std::string& rerun_prefix) {
  model::Submission submission = unscored_submission(evidence);
  for (const lab::Plan::Entry& entry : plan.entries) {
    submission.tests.push_back(unscored_test(entry, rerun_prefix));
  }
  if (evidence.failure.empty()) score_tests(lab, evidence, submission);
  conclude_tests(evidence, submission);
  submission.rules = score_rules(lab, plan, evidence, submission);
  submission.speed = score_speed(lab, plan, evidence, submission);
  wait_for_undecided(submission.rules, submission);
  wait_for_undecided(submission.speed, submission);
  add_up(submission);
  return submission;
}

model::Submission score_free_run(const std::string& name, const model::Evidence& evidence) {
  model::Submission submission = unscored_submission(evidence);
  model::Test test{{.name = name, .verdict = Verdict::ungraded, .max_score = 1}};
  if (evidence.failure.empty()) {
    const model::CaseEvidence seen =
        evidence.built ? evidence.cases.front() : model::CaseEvidence{};
    std::vector<Finding> findings = evidence.built ? seen.findings : evidence.build_findings;
    grade_test({}, seen, findings, test);
    copy_observations(seen, test);
    FaultList faults;
    for (const Finding& finding : findings) faults.add(finding, name, false);
    submission.findings = std::move(faults).sorted();
    if (seen.profile) add_profile(submission.profile, *seen.profile);
  }
  // With no answer to be right about, there is no half credit.
  if (test.verdict != Verdict::passed) test.score = 0;
  test.output_right = false;
  test.note.clear();
  submission.tests = {std::move(test)};
  conclude_tests(evidence, submission);
  add_up(submission);
  return submission;
}

}  // namespace warpgrade::score
