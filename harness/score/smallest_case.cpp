#include "score/smallest_case.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "score/rubric.h"

namespace warpgrade::score {
namespace {

void add_sentence(std::string& text, const std::string& sentence) {
  if (sentence.empty()) return;
  text += text.empty() ? sentence : " " + sentence;
}

void show_smallest(const lab::Lab& lab, const model::Evidence& evidence, model::Fault& fault) {
  constexpr size_t kMostHints = 3;
  std::vector<std::string> names = fault.tests;
  std::erase_if(names, [&](const std::string& name) { return lab.case_named(name).secret; });
  std::ranges::stable_sort(names, {}, [&](const std::string& name) {
    const model::DataSizes& sizes = find_case(evidence, name)->sizes;
    return std::pair(lab.case_named(name).backend == lab::Backend::gpu,
                     sizes.inputs + sizes.outputs);
  });
  const lab::Case& test = lab.case_named(names.front());
  const model::CaseEvidence& seen = *find_case(evidence, test.name);
  const auto found = std::ranges::find(seen.findings, Kind::wrong_answer, &Finding::kind);
  const auto place = std::ranges::find(fault.tests, test.name);
  std::rotate(fault.tests.begin(), place, place + 1);
  fault.message = found->message;

  std::string hint;
  if (!test.about.empty() || !seen.input.empty()) {
    hint = fmt::format("The smallest failing case is '{}'{}.", test.name,
                       test.about.empty() ? "" : " (" + test.about + ")");
  }
  if (!seen.input.empty()) add_sentence(hint, fmt::format("Its input: {}.", seen.input));
  if (test.hint.empty()) add_sentence(hint, found->hint);
  std::set<std::string> hints;
  for (const std::string& name : names) {
    const std::string& own = lab.case_named(name).hint;
    if (!own.empty() && hints.size() < kMostHints && hints.insert(own).second) {
      add_sentence(hint, name == test.name ? own : fmt::format("For '{}': {}", name, own));
    }
  }
  // What scoring added to the first case's hint, about errors that may be the cause.
  add_sentence(hint, fault.hint);
  fault.hint = std::move(hint);
}

}  // namespace

void show_smallest_cases(const lab::Lab& lab, const model::Evidence& evidence,
                         std::vector<model::Fault>& faults) {
  for (model::Fault& fault : faults) {
    if (fault.kind == Kind::wrong_answer && !fault.secret) show_smallest(lab, evidence, fault);
  }
}

}  // namespace warpgrade::score
