#pragma once

#include <string>

#include "base/files.h"
#include "model/result.h"

namespace warpgrade::cli {

/// The path itself, or the results.json in a folder.
fs::path result_file(const std::string& path);

/// With the adjustments.csv beside it applied. Throws UsageError.
model::Result read_stored_result(const std::string& path,
                                 std::vector<std::string>* warnings = nullptr);

/// Keeps this command from writing over it, unless it is the one that `out` keeps current.
void protect_stored_result(const std::string& path, const std::optional<std::string>& out);

}  // namespace warpgrade::cli
