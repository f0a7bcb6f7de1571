#pragma once

// Finding labs.

#include <string_view>
#include <vector>

#include "lab/lab.h"

namespace warpgrade::lab {

/// The current folder's labs/, then the installed labs.
std::vector<fs::path> lab_roots();

/// The folder of each lab, sorted by name. A lab hides one of the same name in a later root.
std::vector<fs::path> lab_folders(const std::vector<fs::path>& roots = lab_roots());

/// By name, alias or path (of a folder or its lab.yaml). Throws UsageError, with the nearest name.
Lab find_lab(std::string_view name, const std::vector<fs::path>& roots = lab_roots());

}  // namespace warpgrade::lab
