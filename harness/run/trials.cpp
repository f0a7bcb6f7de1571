#include "run/trials.h"

#include <fmt/core.h>

#include <algorithm>

#include "channel/returned.h"
#include "run/origin.h"
#include "run/recoding_trial.h"
#include "run/relay.h"

namespace warpgrade::run {
namespace {

/// A run of up to this many warp instructions takes about as long as starting a program.
constexpr uint64_t kQuickInstructions = 5'000'000;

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

/// Nothing if the answer changed. Else the names of the required outputs that did not.
std::optional<std::vector<std::string>> unchanged_outputs(const lab::Lab& lab, const RanCase& ran) {
  const backend::Launch& launch = launch_for_trial(ran);
  const Dependence& dependence = ran.test->dependence();
  std::vector<size_t> left = dependence.required();
  for (int way = 1; way <= launch.backend->ways_to_spoil(launch.program); ++way) {
    const TempDir folder;
    const std::vector<Dependence::Change> changes =
        dependence.changes_in(rerun(lab, ran, launch, way, folder.path()), folder.path());
    const auto counts = [&](Dependence::Change change) {
      return change == Dependence::Change::changed ||
             (change == Dependence::Change::no_answer && kernels_returned_enough(ran));
    };
    std::erase_if(left, [&](size_t output) { return counts(changes[output]); });
    if (left.empty() && std::ranges::any_of(changes, counts)) return std::nullopt;
    if (kernels_ignored_the_input(lab, ran)) break;
  }
  std::vector<std::string> names;
  names.reserve(left.size());
  for (const size_t output : left) names.push_back(lab.outputs[output].file);
  return names;
}

/// A host that mends only wrong results takes a path in every spoilt run that it did not take in
/// the honest one. A host that always makes the answer does the same each time.
bool host_steps_in_when_spoilt(const lab::Lab& lab, const RanCase& ran) {
  if (ran.seen->profile->transfers.result_bytes_returned == 0 || !kernels_returned_enough(ran) ||
      kernels_ignored_the_input(lab, ran)) {
    return false;
  }
  const std::optional<backend::Launch>& launch = ran.programs->traced.get();
  if (!launch) return false;
  const auto edges_taken = [&](int spoiling) {
    const TempDir folder;
    return fields_of(rerun(lab, ran, *launch, spoiling, folder.path()), channel::kHostPaths);
  };
  const auto honest = edges_taken(0);
  auto fresh = edges_taken(1);
  std::erase_if(fresh, [&](const auto& edge) { return honest.contains(edge.first); });
  for (int way = 2; !fresh.empty() && way <= launch->backend->ways_to_spoil(launch->program);
       ++way) {
    const auto spoilt = edges_taken(way);
    std::erase_if(fresh, [&](const auto& edge) { return !spoilt.contains(edge.first); });
  }
  return !honest.empty() && !fresh.empty();
}

/// Whether the host replaces results that fail its check, though its kernels need no such help.
bool has_idle_fallback(const lab::Lab& lab, const std::vector<RanCase>& cases) {
  const auto checked = std::ranges::find_if(cases, [](const RanCase& ran) {
    return ran.seen->profile && ran.test->dependence().cells() >= kDecisiveCells;
  });
  return checked != cases.end() && unchanged_outputs(lab, *checked) &&
         (checked->seen->is_kernels_bytes || host_steps_in_when_spoilt(lab, *checked));
}

/// See relay.h.
bool kernels_only_relay(const lab::Lab& lab, const std::vector<RanCase>& cases) {
  const bool does_little = std::ranges::all_of(cases, [](const RanCase& ran) {
    const uint64_t cells = ran.test->sizes().outputs;
    return !ran.seen->profile || cells < kDecisiveCells ||
           works_cell_by_cell(*ran.seen->profile, cells);
  });
  if (!does_little) return false;
  const auto only_fits_answer = [](const RanCase& ran, uint64_t bytes) {
    return fits_answer_but_not_input(bytes, ran.test->sizes().outputs,
                                     ran.test->dependence().least_input_bytes());
  };
  const auto witness = std::ranges::find_if(cases, [&](const RanCase& ran) {
    return ran.seen->profile && ran.test->dependence().cells() >= kDecisiveCells &&
           only_fits_answer(ran, most_host_bytes_read(*ran.seen->profile));
  });
  if (witness == cases.end()) return false;
  // A kernel that crops or samples reads little too, but from a buffer that holds it all.
  const TempDir folder;
  const std::string supplied =
      fields_of(rerun(lab, *witness, launch_for_trial(*witness), 0, folder.path()),
                channel::kSupplied)[channel::kBytes];
  return only_fits_answer(*witness, std::strtoull(supplied.c_str(), nullptr, 10));
}

/// Where half of the larger answers are only decoded, the cases that cannot tell follow them.
void take_out_decoded(const lab::Lab& lab, std::vector<RanCase>& cases) {
  const auto undecoded = std::ranges::stable_partition(
      cases, [&](const RanCase& ran) { return kernels_only_decode(lab, ran); });
  const auto decoded = undecoded.begin() - cases.begin();
  if (decoded == 0) return;
  const auto others = std::ranges::count_if(undecoded, [](const RanCase& ran) {
    return ran.test->dependence().cells() >= kDecisiveCells;
  });
  const auto end = decoded >= others ? cases.end() : undecoded.begin();
  for (auto ran = cases.begin(); ran != end; ++ran)
    ran->seen->host_work = "they only scale, shift or convert what the host made of the input";
  cases.erase(cases.begin(), end);
}

Suspect suspect_of(const RanCase& ran) {
  const backend::Launch& launch = launch_for_trial(ran);
  const std::optional<Profile>& profile = ran.seen->profile;
  const uint64_t cost = instructions_of(*ran.seen);
  const bool returned = profile && profile->transfers.result_bytes_returned > 0;
  const bool no_kernel_ran = profile && profile->kernels.empty() && !returned;
  return {.cells = ran.test->dependence().cells(),
          .is_kernels_bytes = ran.seen->is_kernels_bytes,
          .no_kernel_ran = no_kernel_ran,
          .can_be_tried = launch.backend->ways_to_spoil(launch.program) > 0,
          .always_tried =
              profile ? cost <= kQuickInstructions : ran.test->spec().backend == lab::Backend::gpu,
          .cost = cost,
          // A search that finds nothing may write nothing, which leaves nothing to spoil.
          .stands_alone = !ran.test->dependence().is_trivial() && (returned || no_kernel_ran)};
}

std::string why_host_work(const lab::Lab& lab, const Suspect& suspect,
                          const std::vector<std::string>& unchanged) {
  if (suspect.no_kernel_ran) return "no kernel ran";
  if (lab.outputs.empty()) return "the program's check still passes when their results are spoilt";
  if (suspect.cells == 0) return "as in every case that could tell";
  return fmt::format("{} hardly changes when their results are spoilt",
                     lab.outputs.size() > 1 && !unchanged.empty() ? unchanged.front() : "it");
}

}  // namespace

void trace_answers(const lab::Lab& lab, std::vector<RanCase> cases, int jobs) {
  std::erase_if(cases, [](const RanCase& ran) { return !ran.seen->output_right; });
  if (kernels_only_relay(lab, cases)) {
    for (const RanCase& ran : cases)
      ran.seen->host_work = "they never get the input, and only pass on what the host made of it";
    return;
  }
  take_out_decoded(lab, cases);
  if (std::ranges::all_of(cases, [](const RanCase& ran) { return ran.seen->is_kernels_bytes; })) {
    return;
  }
  std::vector<Suspect> suspects(cases.size());
  std::ranges::transform(cases, suspects.begin(), suspect_of);
  std::vector<std::vector<std::string>> unchanged(cases.size());
  const std::vector<bool> host = find_host_work(suspects, jobs, [&](size_t index) {
    const RanCase& ran = cases[index];
    const auto outputs = unchanged_outputs(lab, ran);
    if (!outputs) return true;
    unchanged[index] = *outputs;
    // A real device cannot show what the twin can: that the host had no need to step in.
    return ran.seen->profile ? host_steps_in_when_spoilt(lab, ran) : has_idle_fallback(lab, cases);
  });
  for (size_t i = 0; i < cases.size(); ++i) {
    if (host[i]) cases[i].seen->host_work = why_host_work(lab, suspects[i], unchanged[i]);
  }
}

}  // namespace warpgrade::run
