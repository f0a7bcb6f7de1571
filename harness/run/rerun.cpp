#include "run/rerun.h"

#include <algorithm>

#include "run/attempt.h"

namespace warpgrade::run {

uint64_t instructions_of(const model::CaseEvidence& seen) {
  uint64_t sum = 0;
  if (!seen.profile) return sum;
  for (const KernelProfile& kernel : seen.profile->kernels) sum += kernel.instructions;
  return sum;
}

const backend::Launch& launch_for_trial(const RanCase& ran) {
  return ran.programs->twin && ran.seen->profile ? *ran.programs->twin : *ran.programs->main;
}

backend::Execution rerun(const lab::Lab& lab, const RanCase& ran, const backend::Launch& launch,
                         int spoiling, const fs::path& folder) {
  lab::Limits limits = ran.test->spec().limits;
  if (ran.seen->profile) {
    limits.instructions = std::min(limits.instructions, 2 * instructions_of(*ran.seen) + 100'000);
    limits.instructions_are_limit = true;
    limits.seconds = std::min(limits.seconds, 2 + 4 * ran.seen->cpu_seconds);
  }
  backend::Job job = stage_case(lab, ran.test->prepared(), launch, limits, folder);
  job.spoiling = spoiling;
  return launch.backend->execute(std::move(job));
}

std::map<std::string, std::string> fields_of(const backend::Execution& execution,
                                             std::string_view record) {
  const std::vector<channel::NamedRecord>& records = execution.transcript.records;
  const auto found = std::ranges::find(records, record, &channel::NamedRecord::name);
  return found == records.end() ? std::map<std::string, std::string>() : found->fields;
}

}  // namespace warpgrade::run
