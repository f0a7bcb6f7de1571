#include "run/slowdown.h"

#include <algorithm>
#include <cmath>

#include "run/schedule.h"

namespace warpgrade::run {
namespace {

/// Unoptimised library code with a check on each access can be this much slower.
constexpr double kWorstSlowdown = 50;

/// A kernel's timeout and a long sleep use little of the host's time.
bool used_up_host_time(const model::CaseEvidence& seen, const lab::Limits& limits) {
  return has_error(seen, Kind::timeout) && seen.cpu_seconds >= 0.9 * limits.seconds;
}

/// A loop that waits for a kernel's flag copies little and launches as often, so it is not this.
bool is_mostly_copies(const Profile& profile, double seconds) {
  constexpr double kSlowestBytesPerSecond = 1e8;
  constexpr double kSlowestCopiesPerSecond = 5000;
  constexpr uint64_t kLargeCopy = 64 << 10;
  constexpr uint64_t kManyForALaunch = 10;
  const Transfers& moved = profile.transfers;
  const uint64_t bytes = moved.bytes_to_device + moved.bytes_to_host + moved.bytes_within_device;
  const uint64_t copies = moved.copies_to_device + moved.copies_to_host;
  if (static_cast<double>(bytes) > kSlowestBytesPerSecond * seconds && bytes > kLargeCopy * copies)
    return true;
  uint64_t launches = 0;
  for (const KernelProfile& kernel : profile.kernels) launches += kernel.launches;
  return static_cast<double>(copies) > kSlowestCopiesPerSecond * seconds &&
         copies > kManyForALaunch * launches;
}

bool copies_took_the_time(const model::CaseEvidence& seen, const lab::Limits& limits) {
  const bool ran_out = std::ranges::any_of(seen.findings, [](const Finding& finding) {
    return finding.kind == Kind::timeout && finding.severity == Severity::error && !finding.thread;
  });
  return ran_out && seen.profile && is_mostly_copies(*seen.profile, limits.seconds);
}

void replace_timeout(model::CaseEvidence& seen, std::string message, std::string hint) {
  std::erase_if(seen.findings, [](const Finding& finding) {
    return finding.kind == Kind::timeout ||
           (finding.kind == Kind::crash && finding.place.line == 0);
  });
  seen.findings.push_back(
      {.kind = Kind::unsupported, .message = std::move(message), .hint = std::move(hint)});
}

/// A kernel's own timeout does not depend on the time allowed. Whether library calls are too large
/// for us does.
bool needs_more_time(const model::CaseEvidence& seen) {
  return std::ranges::any_of(seen.findings, [](const Finding& finding) {
    const bool may_be_time = finding.kind == Kind::timeout || finding.kind == Kind::unsupported;
    return may_be_time && finding.severity == Severity::error && !finding.thread;
  });
}

/// A tenth of the time is enough for most programs, and shows where an endless one is. Nothing if
/// the whole time might give another verdict.
std::optional<model::CaseEvidence> run_briefly(const Programs& programs, const lab::Limits& limits,
                                               const RunWithin& run) {
  lab::Limits brief = limits;
  brief.seconds = std::ceil(limits.seconds / 10);
  if (!programs.unchecked.valid() || brief.seconds >= limits.seconds) return std::nullopt;
  model::CaseEvidence seen = run(*programs.main, brief);
  if (!needs_more_time(seen)) return seen;
  if (seen.output_right || !used_up_host_time(seen, brief) || copies_took_the_time(seen, brief))
    return std::nullopt;
  const std::optional<backend::Launch>& unchecked = programs.unchecked.get();
  if (!unchecked) return std::nullopt;
  const model::CaseEvidence timed = run(*unchecked, limits);
  if (timed.output_right || !used_up_host_time(timed, limits)) return std::nullopt;
  return seen;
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
  replace_timeout(seen, "the host code fits its time without Warpgrade's checks, but not with them",
                  hint);
}

void excuse_slow_copies(model::CaseEvidence& seen, const Programs& programs,
                        const lab::Limits& limits) {
  if (!programs.main_is_inspected() || !copies_took_the_time(seen, limits)) return;
  replace_timeout(seen,
                  "the program copies more, or more often, than the virtual GPU can in its time",
                  "Copy less, or fewer times. If a loop of copies should have ended by now, check "
                  "its condition.");
}

model::CaseEvidence run_allowing_for_checks(const Programs& programs, const lab::Limits& limits,
                                            const RunWithin& run) {
  if (std::optional<model::CaseEvidence> settled = run_briefly(programs, limits, run))
    return *std::move(settled);
  model::CaseEvidence seen = run(*programs.main, limits);
  excuse_slow_copies(seen, programs, limits);
  if (!checks_took_the_time(seen, programs, limits, run)) return seen;
  lab::Limits ample = limits;
  ample.seconds *= kWorstSlowdown;
  seen = run(*programs.main, ample);
  if (used_up_host_time(seen, ample)) excuse_timeout(seen, "The lab needs a higher time limit.");
  return seen;
}

}  // namespace warpgrade::run
