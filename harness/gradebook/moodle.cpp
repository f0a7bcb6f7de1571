// Moodle's offline grading worksheet. Its titles are in the instructor's language, so where they
// are not English the columns are found by their fixed order: the identifier comes first, and the
// grade stands just before its maximum. After them come the time of the submission, its online
// text, the time of the grade and the feedback, each if the assignment has it.

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "gradebook/layout.h"

namespace warpgrade::gradebook {
namespace {

/// Beyond what Moodle allows, a number is an id.
constexpr double kLargestMaximum = 10'000;

/// The N of "Participant N", in any language. Empty for other text.
std::string participant_number(const std::string& cell) {
  const size_t digits = cell.find_last_not_of("0123456789") + 1;
  const bool has_word = digits > 0 && cell.find_first_of("0123456789") == digits;
  return has_word ? cell.substr(digits) : "";
}

struct WorksheetRows {
  size_t header = 0;
  size_t id_column = 0;
  std::vector<size_t> students;
};

std::optional<WorksheetRows> find_worksheet_rows(const Sheet& sheet) {
  constexpr size_t kFewestColumns = 3;
  for (size_t header = 0; header < sheet.rows(); ++header) {
    const std::optional<size_t> titled = column_titled(sheet, header, {"Identifier"});
    WorksheetRows found{header, titled.value_or(0)};
    const auto is_student = [&](size_t row) {
      return !participant_number(sheet.cell(row, found.id_column)).empty();
    };
    const bool above_students = header + 1 < sheet.rows() && is_student(header + 1) &&
                                sheet.columns(header) >= kFewestColumns &&
                                !sheet.cell(header, 1).empty();
    if (!titled && !above_students) continue;
    for (size_t row = header + 1; row < sheet.rows(); ++row) {
      if (is_student(row)) found.students.push_back(row);
    }
    return found;
  }
  return std::nullopt;
}

/// The first column with one positive number all the way down, after one of numbers or blanks.
std::optional<size_t> guess_maximum_column(const Sheet& sheet, const WorksheetRows& rows) {
  for (size_t column = 2; column < sheet.columns(rows.header); ++column) {
    const auto fits = [&](size_t row) {
      const std::string maximum = sheet.cell(row, column);
      const std::string grade = sheet.cell(row, column - 1);
      return parse_points(maximum).value_or(0) > 0 && parse_points(maximum) <= kLargestMaximum &&
             maximum == sheet.cell(rows.students.front(), column) &&
             (grade.empty() || parse_points(grade));
    };
    if (!rows.students.empty() && std::ranges::all_of(rows.students, fits)) return column;
  }
  return std::nullopt;
}

/// Whether it has the likes of "9:05".
bool shows_a_clock(std::string_view cell) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const size_t colon = cell.rfind(':');
  return colon != std::string::npos && colon > 0 && colon + 2 < cell.size() &&
         is_digit(cell[colon - 1]) && is_digit(cell[colon + 1]);
}

/// Finds the columns after the grade, and returns that of the submissions' times. Online text is
/// left out of the upload: the import does not need it, and PHP's CSV reader trips over code.
std::optional<size_t> place_later_columns(const Sheet& sheet, const WorksheetRows& rows,
                                          Layout& layout) {
  const auto titled = [&](const char* title) { return column_titled(sheet, rows.header, {title}); };
  std::optional<size_t> submitted = titled("Last modified (submission)");
  layout.modified_column = titled("Last modified (grade)");
  layout.feedback_column = titled("Feedback comments");
  const size_t width = sheet.columns(rows.header);
  for (size_t column = layout.grade_column + 1; !titled("Identifier") && column < width; ++column) {
    const auto is_time = [&](size_t row) {
      return sheet.cell(row, column) == "-" || shows_a_clock(sheet.cell(row, column));
    };
    if (!std::ranges::all_of(rows.students, is_time)) continue;
    if (!submitted) submitted = layout.modified_column;
    layout.modified_column = column;
    layout.feedback_column.reset();
    if (column + 2 == width) layout.feedback_column = column + 1;
  }
  for (size_t column = 0; column < width; ++column) {
    const bool between = submitted && column > *submitted && column < layout.modified_column;
    if (!between && column != titled("Online text")) layout.kept_columns.push_back(column);
  }
  return submitted;
}

/// From a status such as "Submitted - Extension granted until: Monday, 2 March 2026, 9:00 AM".
std::string extension_in(const std::string& status) {
  const size_t label = status.rfind(": ");
  return label != std::string::npos && shows_a_clock(status) ? status.substr(label + 2) : "";
}

}  // namespace

std::optional<Layout> moodle_layout(const Sheet& sheet, const ColumnChoice& choice) {
  const std::optional<WorksheetRows> rows = find_worksheet_rows(sheet);
  if (!rows) return std::nullopt;
  const auto titled = [&](const std::string& title) {
    return column_titled(sheet, rows->header, {title});
  };
  const bool in_english = titled("Identifier") && titled("Grade");
  if (in_english && titled("Scale")) {
    throw UsageError(sheet.origin() + " grades on a scale: set the assignment to points in Moodle");
  }
  const auto maximum = in_english ? titled("Maximum Grade") : guess_maximum_column(sheet, *rows);
  std::optional<size_t> grade = titled(choice.named.empty() ? "Grade" : choice.named);
  if (!grade && maximum && choice.named.empty()) grade = *maximum - 1;
  if (!grade) {
    throw UsageError(
        fmt::format("{} has no column '{}': name the right one with --gradebook-column",
                    sheet.origin(), choice.named.empty() ? "Grade" : choice.named));
  }

  Layout layout{"Moodle", "worksheet", rows->header, *grade};
  layout.kept_rows = rows->students;
  const std::optional<size_t> submitted = place_later_columns(sheet, *rows, layout);
  const std::optional<size_t> group = titled("Group");
  const std::optional<size_t> own_due = titled("Due date");
  const std::optional<size_t> changeable = titled("Grade can be changed");
  const std::optional<size_t> name = in_english ? titled("Full name") : rows->id_column + 1;
  for (const size_t row : rows->students) {
    const std::string identifier = sheet.cell(row, rows->id_column);
    Row student{.row = row,
                .name = name ? sheet.cell(row, *name) : identifier,
                .identifier = identifier,
                .number = participant_number(identifier),
                .maximum = maximum ? sheet.cell(row, *maximum) : ""};
    for (size_t column = 0; column < *grade; ++column) {
      if (column == rows->id_column || column == name) continue;
      student.keys.push_back(sheet.cell(row, column));
      if (!in_english || column == group) student.groups.push_back(sheet.cell(row, column));
      if (student.extended_to.empty()) student.extended_to = extension_in(sheet.cell(row, column));
    }
    if (submitted && sheet.cell(row, *submitted) != "-")
      student.handed_in = sheet.cell(row, *submitted);
    if (own_due && student.extended_to.empty() && shows_a_clock(sheet.cell(row, *own_due))) {
      student.extended_to = sheet.cell(row, *own_due);
    }
    if (changeable && to_lower(sheet.cell(row, *changeable)) == "no") student.locked = "locked";
    layout.students.push_back(std::move(student));
  }
  return layout;
}

}  // namespace warpgrade::gradebook
