#include "run/observer.h"

#include <algorithm>
#include <future>
#include <utility>

#include "base/parallel.h"
#include "run/attempt.h"
#include "run/control.h"
#include "run/library_trials.h"
#include "run/schedule.h"
#include "run/slowdown.h"
#include "run/unset_trials.h"

namespace warpgrade::run {
namespace {

/// Pictures are most of a result's size. The first wrong answers and the last right one are enough.
void keep_few_pictures(std::vector<model::CaseEvidence>& cases, const lab::Lab& lab) {
  constexpr int kWrongAnswersDrawn = 3;
  int wrong = 0;
  model::CaseEvidence* last_right = nullptr;
  for (model::CaseEvidence& test : cases) {
    if (!test.picture) continue;
    if (lab.case_named(test.name).secret || (!test.output_right && ++wrong > kWrongAnswersDrawn)) {
      test.picture.reset();
    } else if (test.output_right) {
      if (last_right != nullptr) last_right->picture.reset();
      last_right = &test;
    }
  }
}

/// A submission has built if it has under any of the cases' settings.
void note_build(const Programs& programs, model::Evidence& evidence) {
  if (evidence.built || (!programs.main && !evidence.build_findings.empty())) return;
  programs.describe_in(evidence);
}

}  // namespace

Observer::Observer(const lab::Lab& lab, const Options& options, const backend::Backend& backend,
                   const lab::Plan& plan)
    : lab_(lab), options_(options), backend_(backend), measures_speed_(plan.measures_speed) {
  for (const lab::Plan::Entry& entry : plan.entries) {
    if (entry.skipped_because.empty()) cases_.emplace_back(lab, *entry.test, options.secret_seed);
  }
}

const Programs& Observer::build(const intake::Submission& submission,
                                const source::Settings& settings, Builds& builds) const {
  if (const auto built = builds.find(settings); built != builds.end()) return built->second;
  return builds[settings] = build_programs({.files = submission.files,
                                            .supplied = lab_.assignment.supplied,
                                            .project = submission.project,
                                            .settings = settings},
                                           backend_, options_);
}

std::vector<model::CaseEvidence> Observer::run_on(std::optional<backend::Launch> Programs::* launch,
                                                  const Cases& cases) const {
  std::vector<const lab::Case*> specs;
  for (const RanCase& ran : cases) specs.push_back(&ran.test->spec());
  const bool share_tmp =
      options_.sandbox && sandbox::default_mechanism() == sandbox::Mechanism::user;
  return run_cases(specs, options_.jobs, share_tmp, [&](size_t turn) {
    const LoadedCase& test = *cases[turn].test;
    const Programs& programs = *cases[turn].programs;
    const auto attempt = [&](const backend::Launch& program, const lab::Limits& within) {
      return attempt_case(lab_, test.prepared(), program, within).evidence;
    };
    const lab::Limits& limits = test.spec().limits;
    model::CaseEvidence seen = launch == &Programs::main
                                   ? run_allowing_for_checks(programs, limits, attempt)
                                   : attempt(*(programs.*launch), limits);
    seen.sizes = test.sizes();
    if (!seen.output_right && !test.spec().secret) seen.input = test.describe_input();
    return seen;
  });
}

/// For programs that ran on a real device. Cases that need one are too large to check.
void Observer::add_findings(const Cases& cases, model::Evidence& evidence) const {
  Cases twinned;
  Cases unchecked;
  for (const RanCase& ran : cases) {
    if (ran.programs->main_is_inspected() || ran.test->spec().backend == lab::Backend::gpu)
      continue;
    (ran.programs->twin ? twinned : unchecked).push_back(ran);
  }
  std::vector<model::CaseEvidence> twins = run_on(&Programs::twin, twinned);
  for (size_t turn = 0; turn < twinned.size(); ++turn)
    excuse_early_end(twins[turn], *twinned[turn].seen);
  if (std::ranges::any_of(twins, twin_gave_up)) note_twin_gave_up(*twinned[0].programs, evidence);
  for (size_t turn = 0; turn < twinned.size(); ++turn) {
    if (twin_gave_up(twins[turn])) unchecked.push_back(twinned[turn]);
    adopt_findings(*twinned[turn].seen, std::move(twins[turn]));
  }
  if (!unchecked.empty()) add_outside_findings(std::move(unchecked), evidence);
}

void Observer::add_outside_findings(Cases cases, model::Evidence& evidence) const {
  std::erase_if(cases, [&](const RanCase& ran) {
    return has_error(*ran.seen, Kind::timeout) ||
           !backend_.outside_tool_takes(ran.test->input_file_bytes());
  });
  std::vector<backend::Report> reports(cases.size());
  parallel_for(cases.size(), options_.jobs, [&](size_t turn) {
    const Programs& programs = *cases[turn].programs;
    const PreparedCase& prepared = cases[turn].test->prepared();
    const TempDir folder;
    reports[turn] = check_with_outside_tool(
        programs, stage_case(lab_, prepared, *programs.main, prepared.spec.limits, folder.path()));
  });
  std::string gap;
  for (size_t turn = 0; turn < cases.size(); ++turn) {
    std::vector<Finding>& findings = cases[turn].seen->findings;
    findings.insert(findings.begin(), reports[turn].findings.begin(), reports[turn].findings.end());
    if (gap.empty()) gap = reports[turn].gap;
  }
  note_gap(evidence, gap);
}

void Observer::observe(const intake::Submission& submission, model::Evidence& evidence) const {
  // The compiler leaves a core idle for part of its time, which is enough to read the cases.
  auto loading = std::async(options_.jobs > 1 ? std::launch::async : std::launch::deferred, [this] {
    for (size_t index = cases_.size(); index-- > 0;) cases_[index].prepared();
  });
  Builds builds;
  std::vector<model::CaseEvidence> seen(cases_.size());
  Cases runnable;
  for (size_t index = 0; index < cases_.size(); ++index) {
    const lab::Case& test = cases_[index].spec();
    const Programs& programs = build(submission, test.set, builds);
    note_build(programs, evidence);
    seen[index] = {.name = test.name, .findings = programs.findings};
    if (programs.main) runnable.push_back({&cases_[index], &programs, &seen[index]});
  }
  if (evidence.built) loading.get();
  std::vector<model::CaseEvidence> results = run_on(&Programs::main, runnable);
  for (size_t turn = 0; turn < runnable.size(); ++turn)
    *runnable[turn].seen = std::move(results[turn]);
  if (std::ranges::none_of(seen, &model::CaseEvidence::output_right)) {
    require_control_to_pass(backend_, options_.sandbox);
  }
  if (!evidence.built) return;

  add_findings(runnable, evidence);
  try_suspected_libraries(lab_, runnable);
  try_unset_reads(lab_, runnable);
  trace_answers(lab_, runnable, options_.jobs);
  keep_few_pictures(seen, lab_);
  evidence.cases = std::move(seen);
  if (measures_speed_ && std::ranges::all_of(evidence.cases, &model::CaseEvidence::output_right)) {
    evidence.speed = options_.speed_meter([&](const source::Settings& settings) {
      const Programs& programs = build(submission, settings, builds);
      return compile::Build{programs.main ? std::optional(programs.main->program) : std::nullopt,
                            programs.findings};
    });
  }
}

}  // namespace warpgrade::run
