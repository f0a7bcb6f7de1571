#pragma once

// Evidence to points. docs/scoring.md states the rules.

#include "judge/evidence.h"
#include "judge/plan.h"

namespace warpgrade::judge {

model::Submission score_evidence(const lab::Lab& lab, const Plan& plan, const Evidence& evidence,
                                 const std::string& rerun_prefix = {});

}  // namespace warpgrade::judge
