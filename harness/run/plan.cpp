#include "run/plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"

namespace warpgrade::run {
namespace {

std::string reason_to_skip(const lab::Case& test, const Options& options) {
  if (test.backend != lab::Backend::any && test.backend != options.backend) {
    return test.backend == lab::Backend::gpu ? "needs a real GPU" : "runs only with --backend cpu";
  }
  if (test.secret && !options.secret_seed) return "needs the instructor's secret seed";
  return {};
}

}  // namespace

lab::Plan make_plan(const lab::Lab& lab, const Options& options, const backend::Backend& backend) {
  for (const std::string& name : options.cases) {
    const std::string reason = reason_to_skip(lab.case_named(name), options);
    if (!reason.empty()) throw UsageError(fmt::format("case '{}' {}", name, reason));
  }
  lab::Plan plan{.whole_lab = options.cases.empty()};
  plan.measures_counters = backend.inspector() != nullptr;
  plan.measures_speed = plan.whole_lab && backend.can_time() && options.speed_meter;
  for (const lab::Case& test : lab.cases) {
    if (plan.whole_lab || std::ranges::count(options.cases, test.name) > 0) {
      plan.entries.push_back({&test, reason_to_skip(test, options)});
    }
  }
  const auto runs = [](const lab::Plan::Entry& entry) { return entry.skipped_because.empty(); };
  if (std::ranges::none_of(plan.entries, runs)) {
    throw UsageError(
        fmt::format("no case of {} can run here{}", lab.name,
                    plan.entries.empty() ? "" : ": the first " + plan.entries[0].skipped_because));
  }
  return plan;
}

}  // namespace warpgrade::run
