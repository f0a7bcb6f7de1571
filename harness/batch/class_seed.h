#pragma once

// The seed of a class's secret cases, where the instructor gives none.

#include <functional>
#include <string>

#include "intake/roster.h"

namespace warpgrade::batch {

std::string random_seed();

/// From everybody's files, which no student has. So shards agree on it with nothing passing between
/// their machines.
std::string seed_from_class(const intake::Roster& roster);

/// The file in `folder` that holds its seed, as --secret-seed takes it. If it is missing or damaged
/// it is restored from a spare, or else gets what `make` gives.
fs::path kept_seed(const fs::path& folder, const std::function<std::string()>& make);

/// The same, but `seed` replaces any other.
fs::path keep_seed(const fs::path& folder, const std::string& seed);

/// Gives a folder that has no seed the one in `from`, if that has any.
void pass_on_seed(const fs::path& from, const fs::path& to);

}  // namespace warpgrade::batch
