#include "run/slowdown.h"

#include "run/schedule.h"

namespace warpgrade::run {
namespace {

/// Unoptimised library code with a check on each access can be this much slower.
constexpr double kWorstSlowdown = 50;

/// A kernel's timeout and a long sleep use little of the host's time.
bool used_up_host_time(const model::CaseEvidence& seen, const lab::Limits& limits) {
  return has_error(seen, Kind::timeout) && seen.cpu_seconds >= 0.9 * limits.seconds;
}

}  // namespace

bool checks_took_the_time(const model::CaseEvidence& seen, const Programs& programs,
                          const lab::Limits& limits, const RunWithin& run) {
  if (!used_up_host_time(seen, limits) || !programs.unchecked.valid()) return false;
  const std::optional<backend::Launch>& unchecked = programs.unchecked.get();
  if (!unchecked) return false;
  const model::CaseEvidence timed = run(*unchecked, limits);
  return !has_error(timed, Kind::timeout) && !has_error(timed, Kind::crash);
}

void excuse_timeout(model::CaseEvidence& seen, const std::string& hint) {
  std::erase_if(seen.findings, [](const Finding& finding) {
    return finding.kind == Kind::timeout ||
           (finding.kind == Kind::crash && finding.place.line == 0);
  });
  seen.findings.push_back(
      {.kind = Kind::unsupported,
       .message = "the host code fits its time without Warpgrade's checks, but not with them",
       .hint = hint});
}

model::CaseEvidence run_allowing_for_checks(const Programs& programs, const lab::Limits& limits,
                                            const RunWithin& run) {
  model::CaseEvidence seen = run(*programs.main, limits);
  if (!checks_took_the_time(seen, programs, limits, run)) return seen;
  lab::Limits ample = limits;
  ample.seconds *= kWorstSlowdown;
  seen = run(*programs.main, ample);
  if (used_up_host_time(seen, ample)) excuse_timeout(seen, "The lab needs a higher time limit.");
  return seen;
}

}  // namespace warpgrade::run
