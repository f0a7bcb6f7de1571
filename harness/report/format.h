#pragma once

// A report is one file that holds a Registration. --out and the command line read the list.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.h"

namespace warpgrade::report {

struct Format {
  /// Its name in --out, where '*' stands for the student. Empty to leave it out.
  std::string file;
  std::string option;  ///< "--junit", to write it to a file that the user names
  std::string help;
  /// One of these two renders it.
  std::string (*of_result)(const model::Result&) = nullptr;
  std::string (*of_student)(const model::Result&, const model::Submission&) = nullptr;
  /// Whether --out has it for this result; always, if null.
  bool (*applies)(const model::Result&) = nullptr;
  /// Text that every report in this format holds.
  std::string mark;

  /// Whether the text is an earlier report in this format, and no source that mentions the mark.
  bool could_have_written(std::string_view text) const;

  /// Throws UsageError for a class, if the format is of one student.
  std::string render(const model::Result& result) const;
};

struct Registration {
  explicit Registration(Format format);
};

const std::vector<Format>& all_formats();

/// By its file or its option.
const Format& format_named(std::string_view name);

}  // namespace warpgrade::report
