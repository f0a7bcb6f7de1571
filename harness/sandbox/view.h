#pragma once

// Which parts of the file system a program sees, whatever the mechanism.

#include <map>
#include <string>
#include <vector>

#include "sandbox/sandbox.h"

namespace warpgrade::sandbox {

/// In rising order: where two apply to one path, the later wins.
enum class Access {
  hidden,
  passage,  ///< a link or an empty folder on the way to another path
  read,
  device,
  write,
};

/// Paths have no link before their last part, and parents come before their children. A path has
/// the access of the nearest entry at or above it, and none if there is none.
using View = std::map<fs::path, Access>;

View view_for(const Command& command, const fs::path& program);

/// Those given to hide().
std::vector<fs::path> paths_hidden_by_name();

/// The entries of our LD_LIBRARY_PATH that every View holds. On clusters and in GPU containers the
/// compiler and the driver are found through them.
const std::vector<fs::path>& inherited_library_folders();

/// Readable paths that hold nothing hidden, for a mechanism that can only allow.
std::vector<std::string> readable_without_hidden(const View& view);

}  // namespace warpgrade::sandbox
