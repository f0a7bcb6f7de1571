#pragma once

// The files on disk that a submission's files include, but that were not given to grade.

#include "intake/gather.h"

namespace warpgrade::intake {

/// Adds them to what `gatherer` holds, whose names start at `root`. Returns the includes of files
/// that exist, but that `wanted` does not allow to be read.
std::vector<std::string> gather_neighbours(Gatherer& gatherer, const fs::path& root,
                                           const Wanted& wanted);

}  // namespace warpgrade::intake
