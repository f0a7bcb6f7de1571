#pragma once

#include <string>

#include "model/result.h"

namespace warpgrade::cli {

/// Reads a results.json, or the one in a folder. Throws UsageError.
model::Result read_stored_result(const std::string& path);

/// Keeps this command from writing over it, unless it is the one that `out` keeps current.
void protect_stored_result(const std::string& path, const std::optional<std::string>& out);

}  // namespace warpgrade::cli
