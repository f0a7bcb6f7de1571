#include "run/schedule.h"

#include <algorithm>
#include <array>

#include "base/parallel.h"

namespace warpgrade::run {

bool has_error(const model::CaseEvidence& evidence, Kind kind) {
  return std::ranges::any_of(evidence.findings, [&](const Finding& finding) {
    return finding.kind == kind && finding.severity == Severity::error;
  });
}

std::vector<model::CaseEvidence> run_cases(const std::vector<const lab::Case*>& cases, int jobs,
                                           bool secrets_last, const RunCase& run) {
  std::array<std::vector<size_t>, 2> waves;
  for (size_t i = 0; i < cases.size(); ++i)
    waves[secrets_last && cases[i]->secret ? 1 : 0].push_back(i);
  std::vector<model::CaseEvidence> evidence(cases.size());
  for (std::vector<size_t>& wave : waves) {
    // The largest case is the long pole, so it starts first.
    std::ranges::stable_sort(wave, std::greater(),
                             [&](size_t i) { return cases[i]->limits.instructions; });
    parallel_for(wave.size(), jobs, [&](size_t turn) { evidence[wave[turn]] = run(wave[turn]); });
  }
  return evidence;
}

}  // namespace warpgrade::run
