#pragma once

#include <vector>

#include "gradebook/layout.h"
#include "model/result.h"

namespace warpgrade::gradebook {

/// For each submission, the indexes of its students in the layout: several for a group, and none
/// where the match is in any doubt. A row that two submissions claim goes to neither.
std::vector<std::vector<size_t>> match_students(const std::vector<model::Submission>& submissions,
                                                const Layout& layout);

}  // namespace warpgrade::gradebook
