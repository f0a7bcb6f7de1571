#pragma once

#include <vector>

#include "model/result.h"
#include "report/gradebook_layout.h"

namespace warpgrade::report {

/// For each submission, the indexes of its students among `rows`: several for a group, and none
/// where the match is in any doubt. A row that two submissions claim goes to neither.
std::vector<std::vector<size_t>> match_students(const std::vector<model::Submission>& submissions,
                                                const std::vector<GradebookRow>& rows);

}  // namespace warpgrade::report
