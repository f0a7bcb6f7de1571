#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "report/terminal_sections.h"
#include "report/wording.h"

namespace warpgrade::report {
namespace terminal {
namespace {

/// The kinds of a submission's errors, each at the first place that it was seen.
std::vector<const model::Fault*> distinct_errors(const model::Submission& submission) {
  std::vector<const model::Fault*> errors;
  for (const model::Fault& fault : submission.findings) {
    const auto same_kind = [&](const model::Fault* other) { return other->kind == fault.kind; };
    if (fault.severity == Severity::error && std::ranges::none_of(errors, same_kind)) {
      errors.push_back(&fault);
    }
  }
  return errors;
}

std::string what_cost_points(const model::Submission& submission) {
  if (model::has_no_source(submission)) {
    return printable_line(submission.findings.front().message);
  }
  std::vector<std::string> causes;
  for (const model::Fault* fault : distinct_errors(submission)) {
    causes.emplace_back(name_of(fault->kind));
    if (fault->place.line > 0 && fault->kind != Kind::wrong_answer) {
      causes.back() += fmt::format(" at line {}", fault->place.line);
    }
  }
  for (const model::Rule& rule : submission.rules) {
    if (rule.verdict == model::Verdict::failed && distinct_errors(submission).empty()) {
      causes.push_back("missed " + rule.name);
    }
  }
  for (const model::Speed& speed : submission.speed) {
    if (!speed.flag.empty()) {
      causes.push_back(fmt::format("{} flagged: {}", speed.name, speed.flag));
    } else if (speed.seconds && speed.score < speed.max_score) {
      causes.push_back("speed in " + speed.name);
    }
  }
  return fmt::format("{}", fmt::join(causes, ", "));
}

Row submission_row(const model::Submission& submission, size_t width) {
  // One long name must not take the room of everyone's last column.
  constexpr size_t kOtherColumns = 50;
  const size_t room = width == 0 ? 48 : std::clamp<size_t>(width, 70, 98) - kOtherColumns;
  const Cell id{printable_line(submission.id, room)};
  if (submission.status == model::Status::ungraded) {
    return {id, {"ungraded", Ink::yellow, true}, {printable_line(submission.reason, 300)}};
  }
  std::string remarks = what_cost_points(submission);
  for (const model::Change& change : submission.changes) {
    if (change.item == "late" || change.item.starts_with("manual: ") || !change.to) continue;
    remarks += (remarks.empty() ? "" : "; ") + describe_change(change);
  }
  for (const std::string& label : decision_labels(submission)) {
    remarks += (remarks.empty() ? "" : "; ") + label;
  }
  if (submission.status == model::Status::pending) {
    return {id,
            {"pending", Ink::cyan, true},
            {fmt::format("{}/{} so far{}{}", model::format_points(submission.score),
                         model::format_points(model::marked_maximum(submission)),
                         remarks.empty() ? "" : "; ", remarks),
             Ink::dim}};
  }
  const Ink ink = model::is_clean(submission) ? Ink::green
                  : submission.score > 0      ? Ink::plain
                                              : Ink::red;
  return {id,
          {fmt::format("{}/{}", model::format_points(submission.score),
                       model::format_points(submission.max_score)),
           ink, true},
          {remarks, Ink::dim}};
}

void show_commonest_faults(Page& page, const model::Result& result) {
  constexpr size_t kMostKinds = 5;
  std::map<std::string_view, int> counts;
  for (const model::Submission& submission : result.submissions) {
    for (const model::Fault* fault : distinct_errors(submission)) {
      ++counts[model::has_no_source(submission) ? "no source" : name_of(fault->kind)];
    }
  }
  std::vector<std::pair<std::string_view, int>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::string_view, int>::second);
  std::vector<std::string> parts;
  for (const auto& [kind, count] : ranked) {
    if (parts.size() < kMostKinds) parts.push_back(fmt::format("{} ({})", kind, count));
  }
  if (parts.empty()) return;
  page.put("Commonest faults:", Ink::bold).put(" ");
  page.flow(fmt::format("{}", fmt::join(parts, ", ")), 4).end_line();
}

void show_class_totals(Page& page, const model::Result& result) {
  std::vector<double> scores;
  for (const model::Submission& submission : result.submissions) {
    if (submission.status == model::Status::graded) scores.push_back(submission.score);
  }
  page.put(fmt::format("{} graded", with_commas(scores.size())), Ink::bold);
  for (const model::Status status : {model::Status::pending, model::Status::ungraded}) {
    const size_t count = std::ranges::count(result.submissions, status, &model::Submission::status);
    if (count == 0) continue;
    page.put(", ").put(fmt::format("{} {}", with_commas(count), model::name_of(status)),
                       Ink::yellow);
  }
  if (!scores.empty()) {
    std::ranges::sort(scores);
    const double median = (scores[(scores.size() - 1) / 2] + scores[scores.size() / 2]) / 2;
    page.put(fmt::format("; {} with full marks; median score {}", count_full_marks(result),
                         model::format_points(median)));
  }
  page.end_line();
}

}  // namespace
}  // namespace terminal

std::string terminal_class_report(const model::Result& result, const TerminalStyle& style) {
  terminal::Page page(style);
  std::string subject = counted(result.submissions.size(), "submission");
  if (result.shard)
    subject += fmt::format(" of shard {}/{}", result.shard->index, result.shard->count);
  terminal::show_heading(page, result, subject);
  std::vector<terminal::Row> rows;
  rows.reserve(result.submissions.size());
  for (const model::Submission& submission : result.submissions) {
    rows.push_back(terminal::submission_row(submission, style.width));
  }
  page.gap().table(rows).gap();
  if (const std::string unmeasured = describe_unmeasured(result); !unmeasured.empty()) {
    page.flow(unmeasured, 4, terminal::Ink::dim).end_line();
  }
  terminal::show_commonest_faults(page, result);
  terminal::show_class_totals(page, result);
  return page.text();
}

}  // namespace warpgrade::report
