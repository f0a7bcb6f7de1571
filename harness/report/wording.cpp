#include "report/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"

namespace warpgrade::report {
namespace {

std::string place_prefix(const Place& place) {
  if (place.file.empty()) return "";
  const std::string file = printable_line(place.file);
  return place.line > 0 ? fmt::format("{}:{}: ", file, place.line) : file + ": ";
}

std::string explain_test(const model::Test& test, const model::Submission& submission) {
  std::string text = printable(test.note);
  for (const model::Fault& fault : submission.findings) {
    if (std::ranges::count(fault.tests, test.name) > 0) text += "\n" + describe_fault(fault);
  }
  if (test.verdict == model::Verdict::failed && !test.rerun.empty()) {
    text += "\nrerun: " + printable(test.rerun);
  }
  return std::string(trim(text));
}

}  // namespace

std::vector<ScoredItem> scored_items(const model::Submission& submission) {
  std::vector<ScoredItem> items;
  items.reserve(submission.tests.size() + submission.rules.size() + submission.speed.size());
  for (const model::Test& test : submission.tests) {
    items.push_back({printable_line(test.name), &test, explain_test(test, submission)});
  }
  for (const model::Rule& rule : submission.rules) {
    const bool needs_hint = rule.verdict == model::Verdict::failed && !rule.hint.empty();
    items.push_back({"rule: " + printable_line(rule.name), &rule,
                     printable(needs_hint ? rule.note + "\nhint: " + rule.hint : rule.note)});
  }
  for (const model::Speed& speed : submission.speed) {
    items.push_back({"speed: " + printable_line(speed.name), &speed,
                     printable(trim(speed.note + "\n" + speed.flag))});
  }
  for (const model::Item& item : submission.manual) {
    items.push_back({"manual: " + printable_line(item.name), &item, printable(item.note)});
  }
  return items;
}

std::string describe_fault(const model::Fault& fault) {
  return fmt::format("{}{}: {} [{}]{}", place_prefix(fault.place), model::name_of(fault.severity),
                     printable(fault.message), warpgrade::name_of(fault.kind),
                     describe_fault_details(fault));
}

std::string describe_fault_details(const model::Fault& fault) {
  std::string text;
  for (const Related& related : fault.related) {
    text += fmt::format("\n  {}{}", place_prefix(related.place), printable(related.note));
  }
  if (!fault.hint.empty()) text += "\n  hint: " + printable(fault.hint);
  return text;
}

std::string error_kinds(const model::Submission& submission) {
  if (model::has_no_source(submission)) return "no source";
  std::vector<std::string_view> kinds;
  for (const model::Fault& fault : submission.findings) {
    const std::string_view kind = warpgrade::name_of(fault.kind);
    if (fault.severity == Severity::error && std::ranges::count(kinds, kind) == 0) {
      kinds.push_back(kind);
    }
  }
  return fmt::format("{}", fmt::join(kinds, ", "));
}

std::string describe_unmeasured(const model::Result& result) {
  std::map<std::string, double> most;
  for (const model::Submission& submission : result.submissions) {
    std::map<std::string, double> own;
    const auto add = [&](const model::Item& item) { own[item.note] += item.unmeasured_points; };
    std::ranges::for_each(submission.tests, add);
    std::ranges::for_each(submission.rules, add);
    for (const model::Speed& speed : submission.speed) {
      if (speed.flag.empty()) add(speed);
    }
    for (const auto& [why, points] : own) {
      if (points > 0) most[why] = std::max(most[why], points);
    }
  }
  std::vector<std::string> parts;
  parts.reserve(most.size());
  for (const auto& [why, points] : most) {
    parts.push_back(fmt::format("{} point{} ({})", model::format_points(points),
                                points == 1 ? "" : "s", printable_line(why)));
  }
  if (parts.empty()) return "";
  return fmt::format("Not measured, and left out of the maximum: {}.", fmt::join(parts, "; "));
}

size_t count_full_marks(const model::Result& result) {
  return std::ranges::count_if(result.submissions, [](const model::Submission& one) {
    return one.status == model::Status::graded && one.score >= one.max_score &&
           (one.machine || model::is_clean(one));
  });
}

std::string describe_ungraded(const model::Submission& submission) {
  return "Not graded, so please tell your instructor: " + printable(submission.reason);
}

std::string describe_submission(const model::Submission& submission) {
  std::string text;
  if (submission.status == model::Status::ungraded) text += describe_ungraded(submission) + '\n';
  for (const std::string& line : describe_decisions(submission)) text += line + '\n';
  for (const std::string& note : submission.notes) text += printable(note) + '\n';
  for (const model::Fault& fault : submission.findings) text += describe_fault(fault) + '\n';
  return text;
}

}  // namespace warpgrade::report
