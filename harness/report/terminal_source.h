#pragma once

// Lines of the student's source, with marks under them.

#include <optional>
#include <string>
#include <vector>

#include "report/terminal_page.h"

namespace warpgrade::report::terminal {

struct Mark {
  Place place;
  std::string label;
  Ink ink = Ink::blue;
  char stroke = '-';
  bool exact = false;  ///< at the column even where no expression starts, as for a syntax error
};

/// The column of the bar between line numbers and source.
inline constexpr size_t kGutter = 6;

/// "lab7.cu:10:5", with as much as is known.
std::string describe_place(const Place& place);

/// Nothing if the submission has no such line.
std::optional<std::string_view> source_line(const model::Submission& submission,
                                            const Place& place);

/// Shows the marked lines that lie in `file` in their order, then those of other files.
void show_marks(Page& page, const model::Submission& submission, const std::string& file,
                std::vector<Mark> marks);

/// "   10 | text"
void show_line(Page& page, int number, std::string_view text);
/// "      | "
Page& show_gutter(Page& page);

}  // namespace warpgrade::report::terminal
