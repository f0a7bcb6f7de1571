#pragma once

// adjustments.csv, in which people override the machine. We only ever read it.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.h"

namespace warpgrade::term {

inline constexpr const char* kAdjustmentsFile = "adjustments.csv";

/// The rows as typed. Throws UsageError, naming `origin` and the line.
std::vector<model::Adjustment> read_adjustments(std::string_view bytes, const std::string& origin);

/// Sets each row's `id` and `target`. Throws UsageError, with a line for every row that names no
/// student or item, or two of them, has a value that does not fit, or contradicts another row.
/// In a shard, rows about other students are dropped.
void resolve_adjustments(model::Result& result, const std::string& origin);

/// "7.5", "7,5" or "75%" of `maximum`. Throws UsageError with the cause.
double points_in(const std::string& value, double maximum);

}  // namespace warpgrade::term
