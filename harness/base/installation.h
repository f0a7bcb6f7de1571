#pragma once

#include <string_view>

#include "base/files.h"

namespace warpgrade {

// The build tree and an installed tree have the same shape, and both are found from the running
// program's own path, so either can be moved.

std::string_view version();
fs::path executable_path();

/// lib/warpgrade: the libraries that students' programs link, and helper programs.
fs::path lib_dir();

/// share/warpgrade: headers, labs and templates. In a build tree its entries are links.
fs::path share_dir();

/// $WARPGRADE_CACHE, else warpgrade in the user's cache folder. Created on first use.
fs::path cache_dir();

/// A folder in it that no other user can enter: it may hold students' work and secret cases.
fs::path cache_dir(std::string_view name);

}  // namespace warpgrade
