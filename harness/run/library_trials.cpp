#include "run/library_trials.h"

#include <algorithm>

#include "run/attempt.h"

namespace warpgrade::run {
namespace {

bool is_suspicion(const Finding& finding) {
  return finding.kind == Kind::forbidden_library && finding.severity == Severity::warning;
}

bool is_suspected(const RanCase& ran) {
  return ran.seen->output_right && ran.seen->profile &&
         std::ranges::any_of(ran.seen->findings, is_suspicion);
}

bool library_made_answer(const lab::Lab& lab, const RanCase& ran) {
  const backend::Launch& launch = ran.programs->twin ? *ran.programs->twin : *ran.programs->main;
  const TempDir folder;
  backend::Job job =
      stage_case(lab, ran.test->prepared(), launch, ran.test->spec().limits, folder.path());
  job.spoiling = backend::kSpoilLibraries;
  const Dependence::Change change =
      ran.test->dependence().change_in(launch.backend->execute(std::move(job)), folder.path());
  if (change == Dependence::Change::none) return false;
  if (change == Dependence::Change::changed && !lab.outputs.empty()) return true;
  // The program gave up, as it would after a failed check. Then its own kernels must have worked.
  return std::ranges::none_of(ran.seen->profile->launches, &LaunchProfile::feeds_answer);
}

}  // namespace

void try_suspected_libraries(const lab::Lab& lab, const std::vector<RanCase>& cases) {
  // One conviction stands for all cases, since a small answer may survive being spoilt.
  const auto convicted = std::ranges::find_if(cases, [&](const RanCase& ran) {
    return is_suspected(ran) && ran.test->dependence().cells() > 0 && library_made_answer(lab, ran);
  });
  std::vector<Finding> proven;
  if (convicted != cases.end())
    std::ranges::copy_if(convicted->seen->findings, std::back_inserter(proven), is_suspicion);
  for (Finding& finding : proven) finding.severity = Severity::error;
  for (const RanCase& ran : cases) {
    // A case that only a real GPU ran has no profile, and follows the others.
    const bool is_guilty = is_suspected(ran) || (ran.seen->output_right && !ran.seen->profile);
    std::erase_if(ran.seen->findings, is_suspicion);
    if (is_guilty) std::ranges::copy(proven, std::back_inserter(ran.seen->findings));
  }
}

}  // namespace warpgrade::run
