#include "run/attempt.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "channel/returned.h"
#include "run/answer.h"
#include "run/modes.h"

namespace warpgrade::run {
namespace {

/// A timer that runs in a loop is reported once, with its total.
std::vector<model::Timer> timers_of(const channel::Transcript& transcript) {
  constexpr size_t kMostTimers = 32;
  std::vector<model::Timer> timers;
  for (const channel::Timer& timer : transcript.timers) {
    auto same = std::ranges::find_if(timers, [&](const model::Timer& other) {
      return other.kind == timer.kind && other.label == timer.text;
    });
    if (same == timers.end() && timers.size() == kMostTimers) continue;
    if (same == timers.end()) same = timers.insert(same, {timer.kind, timer.text});
    same->seconds += timer.nanoseconds / 1e9;
  }
  return timers;
}

}  // namespace

backend::Job stage_case(const lab::Lab& lab, const PreparedCase& test,
                        const backend::Launch& launch, const lab::Limits& limits,
                        const fs::path& folder) {
  backend::Job job = backend::job_for(launch, limits, folder);
  job.libraries = lab.library_use;
  for (const source::SourceFile& file : launch.program.run_files) {
    write_file(folder / file.name, file.bytes);
  }
  stage_inputs(lab, test, job.command);
  return job;
}

Attempt attempt_case(const lab::Lab& lab, const PreparedCase& test, const backend::Launch& launch,
                     const lab::Limits& limits) {
  const TempDir folder;
  backend::Execution execution =
      launch.backend->execute(stage_case(lab, test, launch, limits, folder.path()));
  Judgement judgement = judge_answers(lab, test, execution, folder.path());

  if (!test.spec.secret)
    spdlog::debug("ran {} in {:.3f} s and {} MiB: the program {}", test.spec.name,
                  execution.outcome.wall_seconds, execution.outcome.peak_memory_bytes >> 20,
                  sandbox::describe_end(execution.outcome, execution.limits));

  // A self-checking program's status is its verdict, and no crash.
  if (lab.run.outlet == lab::Outlet::own_check) execution.outcome.exit_code = 0;
  model::CaseEvidence evidence{.name = test.spec.name,
                               .output_right = !judgement.finding,
                               .findings = backend::findings_of(execution, !judgement.finding),
                               .output = backend::output_of(execution),
                               .timers = timers_of(execution.transcript),
                               .picture = std::move(judgement.picture)};
  if (judgement.finding) evidence.findings.push_back(std::move(*judgement.finding));
  evidence.profile = execution.transcript.profile;
  evidence.cpu_seconds = execution.outcome.cpu_seconds;
  const std::optional<channel::Answer>& answer = execution.transcript.answer;
  const bool traced_whole =
      lab.run.outlet == lab::Outlet::wb_solution && answer && evidence.profile &&
      !answer->bytes.empty() &&
      evidence.profile->transfers.answer_bytes_from_kernels >= answer->bytes.size();
  evidence.is_kernels_bytes = traced_whole || judgement.is_kernels_bytes;
  evidence.kernels_recode = std::ranges::count(execution.transcript.records, channel::kRecodes,
                                               &channel::NamedRecord::name) > 0;
  return {std::move(execution), std::move(evidence)};
}

}  // namespace warpgrade::run
