#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace warpgrade::intake {

/// When the last commit was made that changed one of these files of a clone, with its offset.
/// Empty if the folder is no clone, none of them is committed, or git is missing.
std::string last_commit_time(const fs::path& clone, const std::vector<std::string>& files);

}  // namespace warpgrade::intake
