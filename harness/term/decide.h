#pragma once

#include <string>
#include <vector>

#include "model/result.h"

namespace warpgrade::term {

/// Turns the machine's scores into grades, by the result's manual items, deadline and adjustments:
/// first single items, then the late penalty, and last a total, which is final. Earlier decisions
/// are undone first, so a stored result can be decided again. Returns warnings. Throws UsageError,
/// naming `origin`, for a bad adjustment.
std::vector<std::string> decide(model::Result& result, const std::string& origin);

}  // namespace warpgrade::term
