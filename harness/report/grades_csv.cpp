#include "report/grades_csv.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/sheet.h"
#include "report/wording.h"

namespace warpgrade::report {
namespace {

/// An apostrophe makes a spreadsheet take a cell as text. Where the list separator is ';', Excel
/// starts a new cell after each one, quotes or not.
std::string text_cell(std::string_view text) {
  constexpr size_t kLongestCell = 2000;
  std::string cell;
  bool starts_cell = true;
  for (const char c : printable_line(text, kLongestCell)) {
    if (starts_cell && (c == '=' || c == '+' || c == '-' || c == '@')) cell += '\'';
    starts_cell = c == ';' || (starts_cell && (c == ' ' || c == '"'));
    cell += c;
  }
  return csv_field(cell, ',');
}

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
      text_cell(submission.email),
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
    const bool scored = graded && found != items.end() && found->item->max_score > 0;
    cells.push_back(scored ? model::format_points(found->item->score) : "");
  }
  return cells;
}

}  // namespace

std::string grades_csv(const model::Result& result) {
  const std::vector<std::string> columns = item_columns(result);
  std::string csv(kByteOrderMark);
  csv += "id,name,email,student_id,status,score,max_score,percent,faults,notes";
  for (const std::string& column : columns) csv += ',' + text_cell(column);
  csv += "\r\n";
  for (const model::Submission& submission : result.submissions) {
    csv += fmt::format("{}\r\n", fmt::join(grades_row(submission, columns), ","));
  }
  return csv;
}

}  // namespace warpgrade::report
