#pragma once

// The points beside the tests: rules about the counters, and speed.

#include "judge/evidence.h"
#include "judge/plan.h"

namespace warpgrade::judge {

/// Null if the case did not run.
const CaseEvidence* find_case(const Evidence& evidence, const std::string& name);

// `submission` has its tests scored and its status set.

std::vector<model::Rule> score_rules(const lab::Lab& lab, const Plan& plan,
                                     const Evidence& evidence, const model::Submission& submission);

std::vector<model::Speed> score_speed(const lab::Lab& lab, const Plan& plan,
                                      const Evidence& evidence,
                                      const model::Submission& submission);

}  // namespace warpgrade::judge
