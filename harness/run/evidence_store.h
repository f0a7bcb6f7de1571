#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "base/files.h"
#include "model/evidence.h"

namespace warpgrade::run {

/// What running each submission showed, one file for each key. A file appears whole or not at all,
/// so any number of processes may share a store, and any of them may be killed.
class EvidenceStore {
 public:
  /// Evidence is saved in every folder, and found in any; the first is the cache, which forgets it
  /// in time. Without `reuse`, none is looked for.
  EvidenceStore(std::vector<fs::path> folders, bool reuse);

  struct Found {
    model::Evidence evidence;
    bool reused = false;
  };

  /// The stored evidence, or else what `observe` gives. Threads with the same key take turns, so
  /// identical submissions run once. After a failure of ours, such as a process that somebody
  /// killed, it observes again, twice at most. A failure is never stored.
  Found find_or_observe(const std::string& key, const std::function<model::Evidence()>& observe);

 private:
  class Turn;

  std::vector<fs::path> folders_;
  bool reuse_;
  std::mutex mutex_;
  std::condition_variable turn_ended_;
  std::set<std::string> busy_keys_;
};

}  // namespace warpgrade::run
