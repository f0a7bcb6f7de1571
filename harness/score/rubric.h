#pragma once

// The points beside the tests: rules about the counters, and speed.

#include "lab/plan.h"
#include "model/evidence.h"

namespace warpgrade::score {

/// Null if the case did not run.
const model::CaseEvidence* find_case(const model::Evidence& evidence, const std::string& name);

// `submission` has its tests scored and its status set.

std::vector<model::Rule> score_rules(const lab::Lab& lab, const lab::Plan& plan,
                                     const model::Evidence& evidence,
                                     const model::Submission& submission);

std::vector<model::Speed> score_speed(const lab::Lab& lab, const lab::Plan& plan,
                                      const model::Evidence& evidence,
                                      const model::Submission& submission);

}  // namespace warpgrade::score
