#pragma once

// The folders that a program may write. It can change them while we look, so no link is followed.

#include <optional>
#include <vector>

#include "sandbox/sandbox.h"

namespace warpgrade::sandbox {

class WritableFolders {
 public:
  /// Notes what they hold now, which does not count against the limits.
  WritableFolders(std::vector<fs::path> folders, const Limits& limits);

  /// disk_limit or file_limit, if they have grown past one.
  std::optional<End> passed_limit() const;

  /// Throws GraderFailure if a full disk may have changed the outcome.
  void check_room(const Outcome& outcome) const;

  /// Undoes two side effects of confinement on the files made since construction. A linker's chmod
  /// was skipped, so programs become executable here; and under root, files that belong to "nobody"
  /// become ours.
  void hand_back() const;

 private:
  struct Usage {
    uint64_t files = 0;
    uint64_t bytes = 0;
  };

  /// Stops early once it passes `enough`.
  Usage measure(const Usage& enough) const;

  std::vector<fs::path> folders_;
  Limits limits_;
  Usage at_start_;
  time_t start_time_;
};

}  // namespace warpgrade::sandbox
