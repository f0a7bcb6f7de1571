#include "run/schedule.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "base/parallel.h"

namespace warpgrade::run {
namespace {

constexpr size_t kFullRunsOfAnEndlessProgram = 3;

lab::Limits first_try(lab::Limits limits, const lab::Limits& cheapest) {
  limits.instructions = std::clamp<uint64_t>(limits.instructions / 10, 1, cheapest.instructions);
  limits.instructions_are_limit = true;  // a timeout earns the second try
  limits.seconds = std::max(limits.seconds / 10, std::min(limits.seconds, 1.0));
  return limits;
}

}  // namespace

bool has_error(const model::CaseEvidence& evidence, Kind kind) {
  return std::ranges::any_of(evidence.findings, [&](const Finding& finding) {
    return finding.kind == kind && finding.severity == Severity::error;
  });
}

std::vector<model::CaseEvidence> run_cases(const std::vector<lab::Limits>& limits, int jobs,
                                           const RunCase& run) {
  std::vector<model::CaseEvidence> evidence(limits.size());
  std::vector<size_t> cheapest_first(limits.size());
  std::iota(cheapest_first.begin(), cheapest_first.end(), 0);
  std::ranges::stable_sort(cheapest_first, {}, [&](size_t i) { return limits[i].instructions; });

  // The largest case is the long pole, so it starts first.
  parallel_for(limits.size(), jobs, [&](size_t turn) {
    const size_t index = cheapest_first[limits.size() - 1 - turn];
    evidence[index] = run(index, first_try(limits[index], limits[cheapest_first.front()]));
  });

  const auto stuck = [&](size_t index) { return has_error(evidence[index], Kind::timeout); };
  std::vector<size_t> pending;
  std::ranges::copy_if(cheapest_first, std::back_inserter(pending), stuck);
  std::span<const size_t> rest = pending;
  for (size_t spare = kFullRunsOfAnEndlessProgram; spare > 0 && !rest.empty();) {
    const std::span<const size_t> wave = rest.first(std::min(spare, rest.size()));
    parallel_for(wave.size(), jobs,
                 [&](size_t turn) { evidence[wave[turn]] = run(wave[turn], limits[wave[turn]]); });
    spare -= std::ranges::count_if(wave, stuck);
    rest = rest.subspan(wave.size());
  }
  const auto first_stuck = std::ranges::find_if(cheapest_first, stuck);
  if (std::all_of(first_stuck, cheapest_first.end(), stuck)) {
    for (const size_t index : rest) evidence[index].cut_short = true;
  } else {
    parallel_for(rest.size(), jobs,
                 [&](size_t turn) { evidence[rest[turn]] = run(rest[turn], limits[rest[turn]]); });
  }
  return evidence;
}

}  // namespace warpgrade::run
