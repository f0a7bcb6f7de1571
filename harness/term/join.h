#pragma once

#include <vector>

#include "model/term.h"

namespace warpgrade::term {

/// Joins decided results, one for each of `labs`, whose weights may have any sum. A lab with no
/// submission counts as 0. One that is ungraded or pending leaves the student's total pending, and
/// so does a name that cannot be told from another's.
model::Term join_labs(std::vector<model::TermLab> labs, const std::vector<model::Result>& results);

}  // namespace warpgrade::term
