#pragma once

#include "lab/lab.h"
#include "model/evidence.h"

namespace warpgrade::score {

/// Words each wrong answer for the smallest public case that showed it, with what that case is
/// about, its input, and the hints of all the cases that failed.
void show_smallest_cases(const lab::Lab& lab, const model::Evidence& evidence,
                         std::vector<model::Fault>& faults);

}  // namespace warpgrade::score
