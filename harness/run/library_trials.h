#pragma once

#include "run/rerun.h"

namespace warpgrade::run {

/// The virtual GPU warns of each use of a library that may have made the answer, where the lab
/// allows it only as a check. This makes errors of those warnings, or else removes them.
void try_suspected_libraries(const lab::Lab& lab, const std::vector<RanCase>& cases);

}  // namespace warpgrade::run
