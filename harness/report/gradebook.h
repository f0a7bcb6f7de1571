#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/result.h"
#include "report/gradebook_layout.h"

namespace warpgrade::report {

/// An instructor's downloaded Moodle worksheet or Canvas gradebook.
class Gradebook {
 public:
  /// Throws UsageError, naming `origin`, if it is neither, or has no one column for the grades.
  Gradebook(std::string_view bytes, const std::string& origin, const ColumnChoice& choice);

  struct Filled {
    std::string text;
    std::string summary;                ///< how many grades went into which column
    std::vector<std::string> warnings;  ///< who was left out, and why
  };

  /// Scores are scaled to the gradebook's maximum, and no other cell changes. Throws UsageError if
  /// no submission belongs to any of its students.
  Filled fill(const model::Result& result) const;

 private:
  Sheet sheet_;
  GradebookLayout layout_;
};

}  // namespace warpgrade::report
