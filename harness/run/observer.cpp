#include "run/observer.h"

#include <algorithm>
#include <future>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "run/attempt.h"
#include "run/control.h"
#include "run/schedule.h"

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

/// Oclgrind takes seconds over a million operations. Going by size, and not by time, checks the
/// same cases on every machine.
bool is_small_enough_to_simulate(const PreparedCase& test) {
  constexpr uintmax_t kMostInputBytes = 8192;
  uintmax_t bytes = 0;
  for (const fs::path& input : test.data.inputs) bytes += fs::file_size(input);
  return bytes <= kMostInputBytes;
}

}  // namespace

Observer::Observer(const lab::Lab& lab, const Options& options, const lab::Plan& plan)
    : lab_(lab), options_(options), measures_speed_(plan.measures_speed) {
  for (const lab::Plan::Entry& entry : plan.entries) {
    if (entry.skipped_because.empty()) slots_.emplace_back(new Slot)->test = entry.test;
  }
  for (const fs::path& file : lab.supplied) supplied_.push_back({file.filename(), read_file(file)});
}

const Observer::LoadedCase& Observer::load(size_t index) const {
  Slot& slot = *slots_[index];
  const std::lock_guard lock(slot.mutex);
  if (!slot.loaded) {
    const lab::Case& test = *slot.test;
    LoadedCase loaded{prepare_case(lab_, test, lab::case_data(lab_, test, options_.secret_seed))};
    // Only the virtual GPU's counters are set against sizes, and the other cases can be huge.
    if (test.backend != lab::Backend::gpu) {
      loaded.sizes = lab::data_sizes(lab_, loaded.prepared.data);
    }
    slot.loaded = std::move(loaded);
  }
  return *slot.loaded;
}

std::vector<model::CaseEvidence> Observer::run_on(const backend::Launch& launch,
                                                  const Indices& indices) const {
  std::vector<lab::Limits> limits;
  for (const size_t index : indices) limits.push_back(slots_[index]->test->limits);
  return run_cases(limits, options_.jobs, [&](size_t turn, const lab::Limits& allowed) {
    const LoadedCase& loaded = load(indices[turn]);
    model::CaseEvidence evidence = attempt_case(lab_, loaded.prepared, launch, allowed).evidence;
    evidence.sizes = loaded.sizes;
    return evidence;
  });
}

/// For a program that ran on a real device. Cases that need one are too large to check.
void Observer::add_findings(const Programs& programs, model::Evidence& evidence) const {
  Indices unchecked;
  for (size_t index = 0; index < slots_.size(); ++index) {
    if (slots_[index]->test->backend != lab::Backend::gpu) unchecked.push_back(index);
  }
  if (programs.virtual_twin) {
    const Indices checked = std::exchange(unchecked, {});
    std::vector<model::CaseEvidence> twins = run_on(*programs.virtual_twin, checked);
    for (size_t turn = 0; turn < checked.size(); ++turn) {
      if (virtual_gpu_gave_up(twins[turn])) unchecked.push_back(checked[turn]);
      adopt_findings(evidence.cases[checked[turn]], std::move(twins[turn]));
    }
    if (unchecked.empty()) return;
    evidence.notes.emplace_back("The program uses something that the virtual GPU lacks.");
    evidence.findings_from = outside_checker_for(*programs.main);
  }
  if (evidence.findings_from != "none") add_outside_findings(programs, unchecked, evidence);
}

void Observer::add_outside_findings(const Programs& programs, Indices indices,
                                    model::Evidence& evidence) const {
  std::erase_if(indices, [&](size_t index) {
    return has_error(evidence.cases[index], Kind::timeout) ||
           (programs.main->target == compile::Target::opencl &&
            !is_small_enough_to_simulate(load(index).prepared));
  });
  std::vector<backend::Report> reports(indices.size());
  parallel_for(indices.size(), options_.jobs, [&](size_t turn) {
    const PreparedCase& prepared = load(indices[turn]).prepared;
    const TempDir folder;
    reports[turn] = check_with_outside_tool(
        programs, stage_case(lab_, prepared, *programs.main, prepared.spec.limits, folder.path()));
  });

  // Kernels that were idle in every checked case are taken to be idle in the larger ones too.
  const auto is_idle = [](const backend::Report& report) {
    return !report.findings.empty() && report.findings.front().kind == Kind::no_kernel;
  };
  if (!reports.empty() && std::ranges::all_of(reports, is_idle)) {
    for (model::CaseEvidence& test : evidence.cases) {
      if (test.output_right) test.findings.push_back(reports.front().findings.front());
    }
    return;
  }
  std::string gap;
  for (size_t turn = 0; turn < indices.size(); ++turn) {
    if (is_idle(reports[turn])) continue;
    model::CaseEvidence& test = evidence.cases[indices[turn]];
    const std::vector<Finding>& found = reports[turn].findings;
    test.findings.insert(test.findings.begin(), found.begin(), found.end());
    if (gap.empty()) gap = reports[turn].gap;
  }
  note_gap(evidence, gap);
}

void Observer::observe(const std::vector<source::SourceFile>& files,
                       model::Evidence& evidence) const {
  // The compiler leaves a core idle for part of its time, which is enough to read the cases.
  auto loading = std::async(options_.jobs > 1 ? std::launch::async : std::launch::deferred, [this] {
    for (size_t index = slots_.size(); index-- > 0;) load(index);
  });
  const Programs programs =
      build_programs({.files = files, .supplied = supplied_}, lab_.language, options_, evidence);
  std::vector<model::CaseEvidence> cases;
  if (programs.main) {
    loading.get();
    Indices all(slots_.size());
    std::iota(all.begin(), all.end(), 0);
    cases = run_on(*programs.main, all);
  }
  if (std::ranges::none_of(cases, &model::CaseEvidence::output_right)) {
    require_control_to_pass(target_for(lab_.language, options_.backend), options_);
  }
  if (!programs.main) return;

  evidence.cases = std::move(cases);
  if (programs.main->target != compile::Target::cpu) add_findings(programs, evidence);
  keep_few_pictures(evidence.cases, lab_);
  if (measures_speed_ && std::ranges::all_of(evidence.cases, &model::CaseEvidence::output_right)) {
    evidence.speed = options_.speed_meter(programs.main->program);
  }
}

}  // namespace warpgrade::run
