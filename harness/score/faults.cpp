#include "score/faults.h"

#include <fmt/core.h>

#include <algorithm>

#include "score/causes.h"

namespace warpgrade::score {
namespace {

bool is_bare(const Finding& finding, Kind kind) {
  return finding.kind == kind && finding.place.line == 0;
}

/// In the order in which findings are listed.
enum class Rank { unsupported, located_error, other_error, no_output, wrong_answer, warning };

Rank rank_of(const Finding& finding) {
  if (finding.severity == Severity::warning) return Rank::warning;
  if (finding.kind == Kind::unsupported) return Rank::unsupported;
  if (finding.kind == Kind::wrong_answer) return Rank::wrong_answer;
  if (finding.kind == Kind::no_output) return Rank::no_output;
  return finding.place.line == 0 ? Rank::other_error : Rank::located_error;
}

bool explains(const Finding& cause, const Finding& effect) {
  if (cause.severity != Severity::error || row_of(cause.kind).effect != Effect::may_stop)
    return false;
  if (effect.kind == Kind::no_output) return true;
  if (is_bare(effect, Kind::crash)) return !is_bare(cause, Kind::crash);
  if (is_bare(effect, Kind::timeout)) return cause.kind == Kind::timeout && cause.place.line != 0;
  // What a program that was cut off had written so far is of no interest.
  constexpr std::array kCutsOff{Kind::timeout, Kind::deadlock, Kind::memory_limit,
                                Kind::output_limit, Kind::unsupported};
  return effect.kind == Kind::wrong_answer && std::ranges::count(kCutsOff, cause.kind) > 0;
}

bool same_line(const Place& left, const Place& right) {
  return left.line == right.line && left.file == right.file;
}

bool same_fault(const Finding& left, const Finding& right) {
  if (left.kind != right.kind || left.severity != right.severity) return false;
  if (left.kind == Kind::compile_error || left.kind == Kind::unsupported) {
    return left.place == right.place && left.message == right.message;
  }
  // The hint tells the kinds of ending apart, where the message may quote each test's own output.
  if (is_bare(left, Kind::crash) && is_bare(right, Kind::crash)) return left.hint == right.hint;
  if (left.kind == Kind::timeout && left.thread && right.thread)
    return left.thread->kernel == right.thread->kernel;
  const bool race = left.kind == Kind::shared_race || left.kind == Kind::global_race ||
                    left.kind == Kind::warp_synchronous;
  if (left.related.empty() || right.related.empty()) return same_line(left.place, right.place);
  const Place& left_other = left.related.front().place;
  const Place& right_other = right.related.front().place;
  // Either access of a race may be the one that is met second.
  return (same_line(left.place, right.place) && same_line(left_other, right_other)) ||
         (race && same_line(left.place, right_other) && same_line(left_other, right.place));
}

bool may_lead_to(const Finding& warning, const Finding& error) {
  constexpr std::array kSuspects{Kind::api_error, Kind::divergent_barrier, Kind::missing_sync,
                                 Kind::uninitialized_read, Kind::warp_synchronous};
  if (error.kind == Kind::wrong_answer) return std::ranges::count(kSuspects, warning.kind) > 0;
  if (error.kind != Kind::uninitialized_read) return false;
  // A short copy leaves the host's cells unset, and threads that return early leave a tile's.
  if (!error.thread) return warning.kind == Kind::api_error;
  return warning.kind == Kind::divergent_barrier && warning.thread &&
         warning.thread->kernel == error.thread->kernel;
}

/// A warning costs nothing, but one that comes with the first error each time may be its cause.
bool may_cause(const model::Fault& warning, const model::Fault& error) {
  return warning.severity == Severity::warning && error.severity == Severity::error &&
         warning.place.line != 0 && may_lead_to(warning, error) &&
         std::ranges::all_of(error.tests, [&](const std::string& test) {
           return std::ranges::count(warning.tests, test) > 0;
         });
}

}  // namespace

void lead_with_causes(std::vector<Finding>& findings) {
  merge_by_cause(findings);
  const std::vector<Finding> all = findings;
  std::erase_if(findings, [&](const Finding& effect) {
    return std::ranges::any_of(all, [&](const Finding& cause) { return explains(cause, effect); });
  });
  std::ranges::stable_sort(findings, {}, rank_of);
  if (findings.empty() || rank_of(findings.front()) != Rank::located_error) return;
  const auto answer = std::ranges::find(findings, Kind::wrong_answer, &Finding::kind);
  if (answer == findings.end()) return;
  answer->hint += fmt::format("{}The {} error at line {} may be the cause, or a separate fault.",
                              answer->hint.empty() ? "" : " ", name_of(findings.front().kind),
                              findings.front().place.line);
}

void FaultList::add(const Finding& finding, const std::string& test, bool secret) {
  const auto same = std::ranges::find_if(
      faults_, [&](const model::Fault& fault) { return same_fault(fault, finding); });
  if (same == faults_.end()) {
    faults_.push_back({finding, {test}, secret});
    return;
  }
  // A secret test adds nothing to what a student will see of the fault.
  if (secret == same->secret && finding.kind != Kind::compile_error) same->count += finding.count;
  if (std::ranges::count(same->tests, test) == 0) same->tests.push_back(test);
}

std::vector<model::Fault> FaultList::sorted() && {
  std::ranges::stable_sort(faults_, {}, rank_of);
  if (!faults_.empty()) {
    const model::Fault first = faults_.front();
    std::ranges::stable_partition(faults_,
                                  [&](const model::Fault& each) { return may_cause(each, first); });
  }
  return std::move(faults_);
}

}  // namespace warpgrade::score
