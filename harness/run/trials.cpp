#include "run/trials.h"

#include <algorithm>

#include "run/attempt.h"
#include "run/origin.h"

namespace warpgrade::run {
namespace {

/// A run of up to this many warp instructions takes about as long as starting a program.
constexpr uint64_t kQuickInstructions = 5'000'000;

uint64_t instructions_of(const model::CaseEvidence& seen) {
  uint64_t sum = 0;
  if (!seen.profile) return sum;
  for (const KernelProfile& kernel : seen.profile->kernels) sum += kernel.instructions;
  return sum;
}

/// The twin spoils results more exactly than a real device can, wherever it ran the case.
const backend::Launch& launch_for_trial(const RanCase& ran) {
  return ran.programs->twin && ran.seen->profile ? *ran.programs->twin : *ran.programs->main;
}

/// Spoilt values can keep a loop from ending, which shows dependence as well as anything.
lab::Limits limits_for_trial(const RanCase& ran) {
  lab::Limits limits = ran.test->spec().limits;
  if (!ran.seen->profile) return limits;
  limits.instructions = std::min(limits.instructions, 2 * instructions_of(*ran.seen) + 100'000);
  limits.instructions_are_limit = true;
  limits.seconds = std::min(limits.seconds, 2 + 4 * ran.seen->cpu_seconds);
  return limits;
}

/// A program that gives no answer once its kernels are spoilt has checked them. That proves nothing
/// if they returned less than a bit for each cell of the answer.
bool kernels_returned_enough(const RanCase& ran) {
  if (!ran.seen->profile) return true;
  const Profile& profile = *ran.seen->profile;
  uint64_t bits = 8 * profile.transfers.result_bytes_returned;
  for (const KernelProfile& kernel : profile.kernels) bits += kernel.launches;
  return bits >= ran.test->dependence().cells();
}

/// Zeros from a kernel that never saw the input are only a cleared array for the host to fill.
bool kernels_ignored_the_input(const lab::Lab& lab, const RanCase& ran) {
  const bool has_table = std::ranges::any_of(
      lab.inputs, [](const lab::Input& input) { return input.type != lab::DataType::text; });
  return has_table && ran.test->sizes().inputs >= kDecisiveCells && ran.seen->profile &&
         ran.seen->profile->transfers.input_bytes_read == 0;
}

bool answer_changes(const lab::Lab& lab, const RanCase& ran) {
  const backend::Launch& launch = launch_for_trial(ran);
  const int ways = launch.backend->ways_to_spoil(launch.program);
  for (int way = 1; way <= ways; ++way) {
    const TempDir folder;
    backend::Job job =
        stage_case(lab, ran.test->prepared(), launch, limits_for_trial(ran), folder.path());
    job.spoiling = way;
    const Dependence::Change change =
        ran.test->dependence().change_in(launch.backend->execute(std::move(job)), folder.path());
    if (change == Dependence::Change::changed) return true;
    if (change == Dependence::Change::no_answer && kernels_returned_enough(ran)) return true;
    if (kernels_ignored_the_input(lab, ran)) break;
  }
  return false;
}

/// Whether the host replaces results that fail its check, though its kernels need no such help.
bool has_idle_fallback(const lab::Lab& lab, const std::vector<RanCase>& cases) {
  const auto honest = std::ranges::find_if(cases, [](const RanCase& ran) {
    return ran.seen->is_kernels_bytes && ran.test->dependence().cells() >= kDecisiveCells;
  });
  return honest != cases.end() && !answer_changes(lab, *honest);
}

Suspect suspect_of(const RanCase& ran) {
  const backend::Launch& launch = launch_for_trial(ran);
  const std::optional<Profile>& profile = ran.seen->profile;
  const uint64_t cost = instructions_of(*ran.seen);
  return {.cells = ran.test->dependence().cells(),
          .is_kernels_bytes = ran.seen->is_kernels_bytes,
          .no_kernel_ran =
              profile && profile->kernels.empty() && profile->transfers.result_bytes_returned == 0,
          .can_be_tried = launch.backend->ways_to_spoil(launch.program) > 0,
          .always_tried =
              profile ? cost <= kQuickInstructions : ran.test->spec().backend == lab::Backend::gpu,
          .cost = cost};
}

std::string why_host_work(const lab::Lab& lab, const Suspect& suspect) {
  if (suspect.no_kernel_ran) return "no kernel ran";
  if (lab.outputs.empty()) return "the program's check still passes when their results are spoilt";
  return suspect.cells == 0 ? "as in every case that could tell"
                            : "it hardly changes when their results are spoilt";
}

}  // namespace

void trace_answers(const lab::Lab& lab, std::vector<RanCase> cases, int jobs) {
  std::erase_if(cases, [](const RanCase& ran) { return !ran.seen->output_right; });
  if (std::ranges::all_of(cases, [](const RanCase& ran) { return ran.seen->is_kernels_bytes; })) {
    return;
  }
  std::vector<Suspect> suspects(cases.size());
  std::ranges::transform(cases, suspects.begin(), suspect_of);
  const std::vector<bool> host = find_host_work(suspects, jobs, [&](size_t index) {
    // A real device cannot show that the answer was its kernels' own bytes, as the twin can.
    return answer_changes(lab, cases[index]) ||
           (!cases[index].seen->profile && has_idle_fallback(lab, cases));
  });
  for (size_t i = 0; i < cases.size(); ++i) {
    if (host[i]) cases[i].seen->host_work = why_host_work(lab, suspects[i]);
  }
}

}  // namespace warpgrade::run
