#include "run/too_large.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace warpgrade::run {

bool ended_as_too_large(const backend::Execution& execution) {
  return std::ranges::any_of(execution.transcript.records, [](const channel::NamedRecord& record) {
    return record.name == channel::kTooLarge;
  });
}

bool may_come_of_size(const Finding& finding) {
  if (finding.thread || finding.severity != Severity::error) return false;
  // For a feature that we lack, the only advice is a real GPU.
  if (finding.kind == Kind::unsupported)
    return !finding.hint.empty() && !finding.hint.ends_with("GPU.");
  return finding.kind == Kind::timeout || finding.kind == Kind::memory_limit;
}

void explain_size(std::vector<Finding>& findings) {
  // We ended the program ourselves.
  std::erase_if(findings, [](const Finding& finding) {
    return finding.kind == Kind::crash && finding.place.line == 0;
  });
  const bool has_fault = std::ranges::any_of(findings, [](const Finding& finding) {
    return finding.severity == Severity::error && finding.kind != Kind::unsupported;
  });
  for (Finding& finding : findings) {
    if (finding.kind != Kind::unsupported) continue;
    finding.hint += " With time to wait, raise --budget.";
    if (has_fault) finding.severity = Severity::warning;
  }
}

uint64_t memory_to_spare() {
  uint64_t bytes = static_cast<uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
  if (uint64_t allowed = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> allowed)
    bytes = std::min(bytes, allowed);
  // The host and the device may each fill this much, and checking the device takes as much again.
  return std::max(bytes / 4, uint64_t{2} << 30) >> 20 << 20;
}

void excuse_lack_of_memory(std::vector<Finding>& findings, const backend::Execution& execution) {
  if (execution.outcome.end != sandbox::End::memory_limit) return;
  for (Finding& finding : findings) {
    if (finding.kind != Kind::memory_limit || finding.severity != Severity::error) continue;
    finding.kind = Kind::unsupported;
    finding.message += ", which is more than this machine can spare";
    finding.hint =
        "Check the sizes that you allocate. If they are right, shrink the problem or raise "
        "--memory.";
  }
}

}  // namespace warpgrade::run
