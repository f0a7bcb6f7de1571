#pragma once

#include <string>

#include "model/result.h"

namespace warpgrade::cli {

/// Reads a results.json, or the one in a folder. Throws UsageError.
model::Result read_stored_result(const std::string& path);

}  // namespace warpgrade::cli
