#pragma once

// A first lab.yaml for a course's own starter folder, which stays as it is.

#include <map>
#include <string>
#include <vector>

#include "base/files.h"
#include "intake/submission.h"

namespace warpgrade::author {

struct Draft {
  std::map<fs::path, std::string> files;  ///< contents, by path within the lab's folder
  std::vector<std::string> guesses;       ///< each a sentence, for the author to check
};

/// `program` is what was found in `starter`, a folder or a file. Throws UsageError if that is not
/// one program.
Draft draft_lab(const std::string& name, const fs::path& starter,
                const intake::Submission& program);

}  // namespace warpgrade::author
