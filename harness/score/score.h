#pragma once

// Evidence to points. docs/scoring.md states the rules.

#include "lab/plan.h"
#include "model/evidence.h"

namespace warpgrade::score {

model::Submission score_evidence(const lab::Lab& lab, const lab::Plan& plan,
                                 const model::Evidence& evidence,
                                 const std::string& rerun_prefix = {});

}  // namespace warpgrade::score
