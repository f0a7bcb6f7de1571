#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files.h"
#include "intake/submission.h"

namespace warpgrade::intake {

/// A class's archive, unpacked into a private folder. Only what may be source is written out:
/// other files stand there empty, and links are never created. A bad entry does not stop the rest,
/// but is recorded so that its student alone is refused.
class Download {
 public:
  /// Throws UsageError if the archive itself is damaged or past the limits for a class.
  Download(const fs::path& archive, const Limits& limits);

  const fs::path& folder() const { return folder_.path(); }

  /// Why each of some paths within the folder must not be graded.
  const std::map<fs::path, std::string>& refusals() const { return refusals_; }

 private:
  TempDir folder_;
  std::map<fs::path, std::string> refusals_;
};

}  // namespace warpgrade::intake
