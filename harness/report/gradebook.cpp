#include "report/gradebook.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.h"
#include "intake/names.h"
#include "report/gradebook_match.h"

namespace warpgrade::report {
namespace {

/// The instructor has to see to these rows one by one, unless a remark is about everyone.
constexpr size_t kMostNamed = 40;

void check_maximum(const Sheet& sheet, const GradebookRow& student) {
  const std::string& text = student.maximum;
  const bool is_number = parse_points(text).value_or(-1) >= 0;
  const bool may_be_thousands = text.size() == 5 && text.find_first_of(".,") == 1;
  if (is_number && !may_be_thousands) return;
  throw UsageError(fmt::format(
      "{}:{}: the maximum grade '{}' {}", sheet.origin(), sheet.line_of(student.row), text,
      is_number ? "may be in thousands: write it with two decimals" : "is not a number"));
}

GradebookLayout layout_of(const Sheet& sheet, const ColumnChoice& choice) {
  std::optional<GradebookLayout> layout = canvas_layout(sheet, choice);
  if (!layout) layout = moodle_layout(sheet, choice);
  if (!layout) {
    throw UsageError(fmt::format(
        "{} is neither a Moodle grading worksheet (with an Identifier column) nor a Canvas "
        "gradebook (with Student and ID columns)",
        sheet.origin()));
  }
  const bool has_maxima =
      !std::ranges::all_of(layout->students, &std::string::empty, &GradebookRow::maximum);
  for (const GradebookRow& student : layout->students) {
    if (has_maxima) check_maximum(sheet, student);
  }
  return *layout;
}

/// In the sheet's own style of decimals. Rounding never takes it past the maximum.
std::string grade_for(const model::Submission& submission, const GradebookRow& student) {
  const double maximum = parse_points(student.maximum).value_or(0);
  double points = submission.score;
  if (maximum > 0) {
    points =
        std::min(maximum * points / submission.max_score, std::floor(maximum * 100 + 1e-6) / 100);
  }
  std::string text = model::format_points(points);
  const size_t mark = student.maximum.find_last_of(".,");
  if (mark != std::string::npos) std::ranges::replace(text, '.', student.maximum[mark]);
  return text;
}

/// Numbers are unique only within one platform and assignment, so a match by number is checked
/// against the name. It is not refused: blind marking and Canvas's groups also change the name.
bool is_anothers_number(const model::Submission& submission, const GradebookRow& student) {
  if (submission.name.empty() || submission.student_id != student.number) return false;
  const std::string own = squashed(submission.name);
  const auto is_own_group = [&](const std::string& group) { return squashed(group) == own; };
  const auto is_in_own = [&](const std::string& word) { return own.find(word) != own.npos; };
  return std::ranges::none_of(student.groups, is_own_group) &&
         std::ranges::none_of(intake::name_words(student.name), is_in_own);
}

}  // namespace

Gradebook::Gradebook(std::string_view bytes, const std::string& origin, const ColumnChoice& choice)
    : sheet_(bytes, origin), layout_(layout_of(sheet_, choice)) {}

Gradebook::Filled Gradebook::fill(const model::Result& result) const {
  const auto matches = match_students(result.submissions, layout_.students);
  if (std::ranges::all_of(matches, &std::vector<size_t>::empty)) {
    throw UsageError(fmt::format(
        "no submission belongs to a student in {}: is it this assignment's?", sheet_.origin()));
  }
  Sheet sheet = sheet_;
  std::map<std::string, std::vector<std::string>> remarks;
  std::vector<bool> matched(layout_.students.size());
  size_t filled = 0;
  for (size_t i = 0; i < matches.size(); ++i) {
    const model::Submission& submission = result.submissions[i];
    if (matches[i].empty())
      remarks["not filled in, as no one row is theirs"].push_back(submission.id);
    for (const size_t index : matches[i]) {
      const GradebookRow& student = layout_.students[index];
      matched[index] = true;
      const bool graded = submission.status == model::Status::graded && submission.max_score > 0;
      if (!graded || !student.locked.empty()) {
        remarks["left alone, as " + (graded ? student.locked : "ungraded")].push_back(student.name);
        continue;
      }
      const std::string grade = grade_for(submission, student);
      const std::string earlier = sheet.cell(student.row, layout_.grade_column);
      if (!earlier.empty() && earlier != "-" && parse_points(earlier) != parse_points(grade)) {
        remarks["an earlier grade was replaced"].push_back(student.name);
      }
      if (is_anothers_number(submission, student)) {
        remarks["filled in by number, though the submission has another name"].push_back(
            student.name);
      }
      if (!std::ranges::all_of(submission.speed, &std::string::empty, &model::Speed::flag)) {
        remarks["filled in without a flagged timing, which needs a look"].push_back(student.name);
      }
      if (parse_points(student.maximum).value_or(0) == 0) {
        remarks["not scaled, as the gradebook gives no maximum"].push_back(student.name);
      } else if (submission.unmeasured_points > 0) {
        remarks["scaled from the points that could be measured"].push_back(student.name);
      }
      sheet.set(student.row, layout_.grade_column, grade);
      ++filled;
    }
  }
  for (size_t index = 0; index < matched.size(); ++index) {
    if (!matched[index])
      remarks["left alone, with no submission"].push_back(layout_.students[index].name);
  }

  Filled out{sheet.text(),
             fmt::format("filled in {} of {} grades under '{}' in the {}", filled, matched.size(),
                         sheet.cell(layout_.header_row, layout_.grade_column), layout_.platform)};
  for (auto& [remark, names] : remarks) {
    for (std::string& name : names) name = "'" + name + "'";
    out.warnings.push_back(fmt::format("{}: {}", remark, intake::list_names(names, kMostNamed)));
  }
  return out;
}

}  // namespace warpgrade::report
