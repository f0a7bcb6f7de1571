// grades.csv: a row for each student. A score that is no grade is empty.

#include <fmt/format.h>

#include <algorithm>

#include "report/format.h"
#include "report/spreadsheet.h"
#include "report/wording.h"

namespace warpgrade::report {
namespace {

std::string note_for_grades(const model::Submission& submission) {
  std::vector<std::string> notes = submission.notes;
  if (submission.status == model::Status::ungraded) {
    notes.insert(notes.begin(), submission.reason);
  } else if (model::has_no_source(submission)) {
    notes.insert(notes.begin(), submission.findings.front().message);
  }
  for (const model::Speed& speed : submission.speed) {
    if (!speed.flag.empty()) notes.push_back(fmt::format("{}: {}", speed.name, speed.flag));
  }
  return fmt::format("{}", fmt::join(notes, ". "));
}

std::string address_for_grades(const model::Submission& submission) {
  const bool listed =
      submission.email.empty() && submission.hand_in && submission.hand_in->members.size() == 1;
  return listed ? submission.hand_in->members.front().email : submission.email;
}

std::vector<std::string> item_columns(const model::Result& result) {
  std::vector<std::string> names;
  for (const model::Submission& submission : result.submissions) {
    for (const ScoredItem& item : scored_items(submission)) {
      if (std::ranges::count(names, item.name) == 0) names.push_back(item.name);
    }
  }
  return names;
}

std::vector<std::string> grades_row(const model::Submission& submission,
                                    const std::vector<std::string>& columns) {
  const bool graded = submission.status == model::Status::graded;
  const bool has_share = graded && submission.max_score > 0;
  std::vector<std::string> cells{
      text_cell(submission.id),
      text_cell(submission.name),
      text_cell(address_for_grades(submission)),
      text_cell(submission.student_id),
      std::string(model::name_of(submission.status)),
      graded ? model::format_points(submission.score) : "",
      model::format_points(submission.max_score),
      has_share ? model::format_points(100 * submission.score / submission.max_score) : "",
      text_cell(error_kinds(submission)),
      text_cell(note_for_grades(submission))};
  const std::vector<ScoredItem> items = scored_items(submission);
  for (const std::string& column : columns) {
    const auto found = std::ranges::find(items, column, &ScoredItem::name);
    const bool scored =
        submission.status != model::Status::ungraded && found != items.end() &&
        found->item->max_score > 0 &&
        (found->item->verdict != model::Verdict::ungraded || found->item->machine_score);
    cells.push_back(scored ? model::format_points(found->item->score) : "");
  }
  return cells;
}

std::vector<std::string> decision_cells(const model::Submission& submission) {
  const model::MachineScore machine =
      submission.machine.value_or(model::MachineScore{submission.status, submission.score});
  const bool timed = submission.lateness && !submission.lateness->handed_in.empty();
  return {machine.status == model::Status::graded ? model::format_points(machine.score) : "",
          timed ? std::to_string(submission.lateness->days) : "",
          text_cell(fmt::format("{}", fmt::join(describe_decisions(submission), ". ")))};
}

std::string grades_csv(const model::Result& result) {
  const std::vector<std::string> columns = item_columns(result);
  const bool decided = std::ranges::any_of(result.submissions, [](const model::Submission& one) {
    return !describe_decisions(one).empty();
  });
  std::vector<std::vector<std::string>> rows{{"id", "name", "email", "student_id", "status",
                                              "score", "max_score", "percent", "faults", "notes"}};
  for (const std::string& column : columns) rows[0].push_back(text_cell(column));
  if (decided) rows[0].insert(rows[0].end(), {"machine_score", "days_late", "changes"});
  for (const model::Submission& submission : result.submissions) {
    rows.push_back(grades_row(submission, columns));
    if (decided) std::ranges::move(decision_cells(submission), std::back_inserter(rows.back()));
  }
  return spreadsheet(rows);
}

const Registration grades_registration({.file = "grades.csv", .of_result = grades_csv});

}  // namespace
}  // namespace warpgrade::report
