#pragma once

// Where a platform's gradebook keeps its students and their grades.

#include <optional>
#include <string>
#include <vector>

#include "gradebook/sheet.h"

namespace warpgrade::gradebook {

struct Row {
  size_t row = 0;
  std::string name;
  std::string identifier;           ///< Moodle's "Participant N", in any language
  std::string number;               ///< the one in the names of downloaded files
  std::vector<std::string> keys;    ///< e-mail addresses, logins and the institution's numbers
  std::vector<std::string> groups;  ///< cells that may hold a group's name
  std::string maximum;              ///< as written
  std::string locked;               ///< why the grade must be left alone, if it must
  std::string handed_in;            ///< a time, as written
  std::string extended_to;          ///< likewise
};

struct Layout {
  std::string platform;  ///< "Moodle" or "Canvas"
  std::string called;    ///< what it calls the file
  size_t header_row = 0;
  size_t grade_column = 0;
  std::vector<Row> students;
  std::optional<size_t> feedback_column;
  /// Moodle skips a row whose grade has changed after the time in this column.
  std::optional<size_t> modified_column;
  std::vector<size_t> kept_columns;  ///< those that go back to the platform
  std::vector<size_t> kept_rows;     ///< likewise, beside the header and the rows filled in
};

struct ColumnChoice {
  std::string named;                   ///< by the user; may be empty
  std::vector<std::string> lab_names;  ///< to recognise the lab's assignment by
};

/// Nothing if the sheet is not that platform's. Throw UsageError if it is, but has no one column
/// that can take the grades.
std::optional<Layout> moodle_layout(const Sheet& sheet, const ColumnChoice& choice);
std::optional<Layout> canvas_layout(const Sheet& sheet, const ColumnChoice& choice);

/// The first column of the row that has one of these titles, whatever its case and punctuation.
std::optional<size_t> column_titled(const Sheet& sheet, size_t row,
                                    const std::vector<std::string>& titles);

/// A number of points with a decimal point or comma. As in Canvas, the last mark is the decimal
/// one.
std::optional<double> parse_points(std::string_view text);

/// A name or title without case, accents, blanks and punctuation. Numbers stay apart, so "Team
/// 1-12" is not "Team 11-2".
std::string squashed(std::string_view text);

/// Equal for "Last, First" and "First Last".
std::string in_any_order(std::string_view name);

}  // namespace warpgrade::gradebook
