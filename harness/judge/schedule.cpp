#include "judge/schedule.h"

#include <algorithm>
#include <numeric>

#include "judge/parallel.h"

namespace warpgrade::judge {
namespace {

constexpr size_t kFullRunsOfAnEndlessProgram = 2;

lab::Limits a_tenth_of(lab::Limits limits) {
  limits.instructions = std::max<uint64_t>(limits.instructions / 10, 1);
  limits.seconds = std::max(limits.seconds / 10, std::min(limits.seconds, 1.0));
  return limits;
}

}  // namespace

bool has_error(const CaseEvidence& evidence, Kind kind) {
  return std::ranges::any_of(evidence.findings, [&](const Finding& finding) {
    return finding.kind == kind && finding.severity == Severity::error;
  });
}

std::vector<CaseEvidence> run_cases(const std::vector<lab::Limits>& limits, int jobs,
                                    const RunCase& run) {
  std::vector<CaseEvidence> evidence(limits.size());
  std::vector<size_t> cheapest_first(limits.size());
  std::iota(cheapest_first.begin(), cheapest_first.end(), 0);
  std::ranges::stable_sort(cheapest_first, {}, [&](size_t i) { return limits[i].instructions; });

  // The largest case is the long pole, so it starts first.
  parallel_for(limits.size(), jobs, [&](size_t turn) {
    const size_t index = cheapest_first[limits.size() - 1 - turn];
    evidence[index] = run(index, a_tenth_of(limits[index]));
  });

  const auto stuck = [&](size_t index) { return has_error(evidence[index], Kind::timeout); };
  const auto run_in_full = [&](const std::vector<size_t>& indices) {
    parallel_for(indices.size(), jobs, [&](size_t turn) {
      evidence[indices[turn]] = run(indices[turn], limits[indices[turn]]);
    });
  };
  std::vector<size_t> pending;
  std::ranges::copy_if(cheapest_first, std::back_inserter(pending), stuck);
  if (pending.size() == limits.size() && pending.size() > kFullRunsOfAnEndlessProgram) {
    const std::vector<size_t> trial(pending.begin(), pending.begin() + kFullRunsOfAnEndlessProgram);
    pending.erase(pending.begin(), pending.begin() + kFullRunsOfAnEndlessProgram);
    run_in_full(trial);
    if (std::ranges::all_of(trial, stuck)) {
      for (const size_t index : pending) evidence[index].cut_short = true;
      return evidence;
    }
  }
  run_in_full(pending);
  return evidence;
}

}  // namespace warpgrade::judge
