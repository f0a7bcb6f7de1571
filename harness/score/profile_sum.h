#pragma once

#include <optional>

#include "model/counters.h"

namespace warpgrade::score {

/// Adds one run's counters to a sum over runs, kernel by kernel and line by line.
void add_profile(std::optional<Profile>& sum, const Profile& more);

}  // namespace warpgrade::score
