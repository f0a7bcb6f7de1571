#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace warpgrade::store {

/// What we wrote at one place, as a hash of each file. A file has two while it is being replaced.
class Ledger {
 public:
  /// Kept in the cache, and before that in `own_copy`, which travels with a folder.
  explicit Ledger(const fs::path& place, const fs::path& own_copy = {});

  bool knows(const std::string& name) const { return digests_.contains(name); }
  bool holds(const std::string& name, std::string_view contents) const;
  std::vector<std::string> names() const;

  void add(const std::string& name, std::string_view contents);
  void forget(const std::string& name) { digests_.erase(name); }

  /// Never fails: without a ledger, files are only kept that could have been replaced.
  void save() const;

 private:
  std::vector<fs::path> copies_;
  std::map<std::string, std::set<std::string>> digests_;
};

}  // namespace warpgrade::store
