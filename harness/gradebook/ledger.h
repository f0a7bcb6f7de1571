#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "calendar/calendar.h"

namespace warpgrade::gradebook {

/// What we have written into each cell of a gradebook. Anything else in an export is a person's.
class Ledger {
 public:
  Ledger() = default;
  /// Damaged text gives an empty ledger, with which every grade in an export is kept.
  explicit Ledger(std::string_view json);
  std::string to_json() const;

  bool wrote(const std::string& cell, const std::string& value) const;

  /// Notes that `value` replaces `exported`. Returns when other values were written after that one:
  /// they may have been uploaded since the export.
  std::vector<calendar::Time> record(const std::string& cell, const std::string& exported,
                                     const std::string& value, calendar::Time now);

 private:
  using Entry = std::pair<std::string, calendar::Time>;
  std::map<std::string, std::vector<Entry>> values_;  ///< the oldest first
};

}  // namespace warpgrade::gradebook
