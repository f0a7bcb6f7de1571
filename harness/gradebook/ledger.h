#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpgrade::gradebook {

/// What we have written into each cell of a gradebook. Anything else in an export is a person's.
class Ledger {
 public:
  Ledger() = default;
  /// Damaged text gives an empty ledger, with which every grade in an export is kept.
  explicit Ledger(std::string_view json);
  std::string to_json() const;

  bool wrote(const std::string& cell, const std::string& value) const;

  /// Notes that `value` replaces `exported`. True if another value was written after that one, and
  /// so may have been uploaded since the export.
  bool record(const std::string& cell, const std::string& exported, const std::string& value);

 private:
  std::map<std::string, std::vector<std::string>> values_;  ///< the oldest first
};

}  // namespace warpgrade::gradebook
