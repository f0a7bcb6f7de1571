#include "score/rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "lab/measures.h"

namespace warpgrade::score {
namespace {

using Launches = std::vector<const LaunchProfile*>;

KernelProfile sum_of(const Launches& launches) {
  KernelProfile sum;
  for (const LaunchProfile* launch : launches) {
    const KernelProfile& one = launch->figures;
    sum.launches += launch->times;
    sum.blocks += launch->times * one.blocks;
    sum.warps += launch->times * one.warps;
    sum.threads += launch->times * one.threads;
    sum.instructions += launch->times * one.instructions;
    sum.shared_bytes = std::max(sum.shared_bytes, one.shared_bytes);
    for (const auto& field : kCounterFields) {
      sum.counters.*field.member += launch->times * one.counters.*field.member;
    }
  }
  return sum;
}

class LaunchJudge {
 public:
  LaunchJudge(const lab::Condition& condition, const lab::Case& test,
              const model::CaseEvidence& seen)
      : condition_(condition), test_(test), seen_(seen) {}

  lab::ConditionOutcome check(const KernelProfile& figures) const {
    return condition_.check(
        lab::run_values(test_, seen_.sizes, {{figures}, seen_.profile->transfers}));
  }

  /// Each by itself, or else together: a kernel may do its work in pieces, one for each stream.
  lab::ConditionOutcome check_kernel(const Launches& launches) const {
    for (const LaunchProfile* launch : launches) {
      lab::ConditionOutcome alone = check(launch->figures);
      if (alone.met) continue;
      if (check(sum_of(launches)).met) break;
      alone.explanation += fmt::format(" (kernel {})", launch->figures.name);
      return alone;
    }
    return {};
  }

 private:
  const lab::Condition& condition_;
  const lab::Case& test_;
  const model::CaseEvidence& seen_;
};

bool is_about_single_launches(const lab::Condition& condition) {
  const std::vector<std::string> names = condition.names();
  return std::ranges::count(names, "launches") == 0 &&
         std::ranges::any_of(names, lab::is_launch_figure);
}

}  // namespace

lab::ConditionOutcome check_on_launches(const lab::Condition& condition, const lab::Case& test,
                                        const model::CaseEvidence& seen) {
  Launches feeding;
  std::map<std::string, Launches> by_kernel;
  for (const LaunchProfile& launch : seen.profile->launches) {
    if (!launch.feeds_answer) continue;
    feeding.push_back(&launch);
    by_kernel[launch.figures.name].push_back(&launch);
  }
  if (feeding.empty()) return condition.check(lab::run_values(test, seen.sizes, *seen.profile));
  const LaunchJudge judge(condition, test, seen);
  lab::ConditionOutcome together = judge.check(sum_of(feeding));
  if (!is_about_single_launches(condition)) return together;

  const auto main = std::ranges::max_element(
      by_kernel, {}, [](const auto& kernel) { return sum_of(kernel.second).instructions; });
  if (lab::ConditionOutcome outcome = judge.check_kernel(main->second); !outcome.met)
    return outcome;
  // What an idle launch would meet is a limit, which binds the lesser kernels too. Anything else
  // asks for a technique, which a kernel that only clears or clamps has no use for.
  if (together.met || !judge.check({.launches = 1}).met) return {};
  for (const auto& kernel : by_kernel) {
    if (lab::ConditionOutcome outcome = judge.check_kernel(kernel.second); !outcome.met)
      return outcome;
  }
  return {};
}

}  // namespace warpgrade::score
