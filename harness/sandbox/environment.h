#pragma once

#include <string>
#include <vector>

#include "sandbox/sandbox.h"

namespace warpgrade::sandbox {

/// Empty if it is not set.
std::string variable(const char* name);

/// The absolute entries of a variable such as PATH.
std::vector<fs::path> search_path(const char* name);

// These give "NAME=value" entries, with the command's own on top.

std::vector<std::string> clean_environment(const Command& command, const fs::path& home);
std::vector<std::string> inherited_environment(const Command& command);

}  // namespace warpgrade::sandbox
