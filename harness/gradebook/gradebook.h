#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "calendar/calendar.h"
#include "gradebook/layout.h"
#include "gradebook/ledger.h"
#include "model/result.h"

namespace warpgrade::gradebook {

struct Filled {
  std::string text;
  std::string summary;                ///< how many grades went into which column
  std::vector<std::string> warnings;  ///< who was left out, and why
};

struct Times {
  calendar::Time exported = 0;
  calendar::Time now = 0;
};

/// An instructor's downloaded Moodle worksheet or Canvas gradebook.
struct Gradebook {
  /// Throws UsageError, naming `origin`, if it is neither, or has no one column for the grades.
  static Gradebook read(std::string_view bytes, const std::string& origin,
                        const ColumnChoice& choice);

  /// Copies what it knows into each submission's `hand_in`: the members, the time and an extension.
  void describe(model::Result& result) const;

  /// The file to upload, with scores scaled to the gradebook's maximum. What a person set in the
  /// platform is kept. Throws UsageError if no submission belongs to any of its students, or if the
  /// export is too old for a correction to be safe.
  Filled fill(const model::Result& result, Ledger& ledger, const Times& times) const;

  Sheet sheet;
  Layout layout;
  bool marked = false;  ///< it starts with a byte-order mark
  std::string line_end;
};

}  // namespace warpgrade::gradebook
