#include "run/unset_trials.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "run/answer.h"

namespace warpgrade::run {
namespace {

/// A kernel's read has a thread, and the compiler's warning has no buffer.
bool is_unset_read_on_host(const Finding& finding) {
  return finding.kind == Kind::uninitialized_read && finding.severity == Severity::warning &&
         !finding.thread && finding.buffer;
}

bool is_worth_a_trial(const model::CaseEvidence& seen) {
  return seen.output_right && seen.profile &&
         std::ranges::any_of(seen.findings, is_unset_read_on_host) &&
         std::ranges::count(seen.findings, Severity::error, &Finding::severity) == 0;
}

void make_errors_of_reads(model::CaseEvidence& seen, std::string_view consequence) {
  for (Finding& finding : seen.findings) {
    if (!is_unset_read_on_host(finding)) continue;
    finding.severity = Severity::error;
    finding.message += consequence;
  }
}

std::optional<double> number_in(std::string_view word) {
  const size_t digit = word.find_first_of("0123456789");
  if (digit == std::string_view::npos) return std::nullopt;
  return std::strtod(std::string(word.substr(digit)).c_str(), nullptr);
}

bool are_far_apart(std::string_view a, std::string_view b) {
  constexpr double kMostJitter = 1000;
  const std::optional<double> first = number_in(a);
  const std::optional<double> second = number_in(b);
  return first && second ? std::abs(*first - *second) > kMostJitter : a != b;
}

}  // namespace

bool prints_otherwise(std::string_view honest, std::string_view again, std::string_view spoilt) {
  const std::vector<std::string_view> words = split_words(honest);
  const std::vector<std::string_view> repeated = split_words(again);
  const std::vector<std::string_view> others = split_words(spoilt);
  if (words.size() != repeated.size()) return false;
  if (words.size() != others.size()) return true;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == repeated[i] && are_far_apart(words[i], others[i])) return true;
  }
  return false;
}

void try_unset_reads(const lab::Lab& lab, const std::vector<RanCase>& cases) {
  for (const RanCase& ran : cases) {
    if (!is_worth_a_trial(*ran.seen)) continue;
    const TempDir folder;
    const backend::Execution execution =
        rerun(lab, ran, launch_for_trial(ran), backend::kSpoilUnset, folder.path());
    if (judge_answers(lab, ran.test->prepared(), execution, folder.path()).finding)
      make_errors_of_reads(*ran.seen, ", and the answer is right only if that happens to be zero");
  }
}

void try_unset_reads(model::CaseEvidence& seen, const std::function<sandbox::Outcome(int)>& run) {
  // About a second for each run.
  constexpr uint64_t kMostInstructions = 100'000'000;
  if (!is_worth_a_trial(seen) || instructions_of(seen) > kMostInstructions) return;
  // The spoilt run is in the middle, so a seed from the clock cannot change for it alone.
  const sandbox::Outcome honest = run(0);
  const sandbox::Outcome spoilt = run(backend::kSpoilUnset);
  const sandbox::Outcome again = run(0);
  if (honest.end != sandbox::End::exited || honest.exit_code != again.exit_code) return;
  if (spoilt.exit_code != honest.exit_code ||
      prints_otherwise(honest.output, again.output, spoilt.output)) {
    make_errors_of_reads(seen, ", and the program's output depends on it");
  }
}

}  // namespace warpgrade::run
