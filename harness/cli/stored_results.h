#pragma once

#include <string>

#include "result/result.h"

namespace warpgrade::cli {

/// Reads a results.json, or the one in a folder. Throws UsageError.
result::Result read_stored_result(const std::string& path);

}  // namespace warpgrade::cli
