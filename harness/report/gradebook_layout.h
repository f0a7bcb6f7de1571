#pragma once

// Where a platform's gradebook keeps its students and their grades.

#include <optional>
#include <string>
#include <vector>

#include "report/sheet.h"

namespace warpgrade::report {

struct GradebookRow {
  size_t row = 0;
  std::string name;
  std::string number;               ///< the one in the names of downloaded files
  std::vector<std::string> keys;    ///< e-mail addresses, logins and the institution's numbers
  std::vector<std::string> groups;  ///< cells that may hold a group's name
  std::string maximum;              ///< as written
  std::string locked;               ///< why the grade must be left alone, if it must
};

struct GradebookLayout {
  std::string platform;
  size_t header_row = 0;
  size_t grade_column = 0;
  std::vector<GradebookRow> students;
};

struct ColumnChoice {
  std::string named;                   ///< by the user; may be empty
  std::vector<std::string> lab_names;  ///< to recognise the lab's assignment by
};

/// Nothing if the sheet is not that platform's. Throw UsageError if it is, but has no one column
/// that can take the grades.
std::optional<GradebookLayout> moodle_layout(const Sheet& sheet, const ColumnChoice& choice);
std::optional<GradebookLayout> canvas_layout(const Sheet& sheet, const ColumnChoice& choice);

/// The first column of the row that has one of these titles, whatever its case and punctuation.
std::optional<size_t> column_titled(const Sheet& sheet, size_t row,
                                    const std::vector<std::string>& titles);

/// A number of points with a decimal point or comma. As in Canvas, the last mark is the decimal
/// one.
std::optional<double> parse_points(std::string_view text);

/// A name or title without case, accents, blanks and punctuation.
std::string squashed(std::string_view text);

}  // namespace warpgrade::report
