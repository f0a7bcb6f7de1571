#pragma once

#include <vector>

#include "gradebook/layout.h"
#include "model/result.h"

namespace warpgrade::gradebook {

/// For each submission, the indexes of its students among `rows`: several for a group, and none
/// where the match is in any doubt. A row that two submissions claim goes to neither.
std::vector<std::vector<size_t>> match_students(const std::vector<model::Submission>& submissions,
                                                const std::vector<Row>& rows);

}  // namespace warpgrade::gradebook
