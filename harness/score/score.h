#pragma once

// Evidence to points. docs/instructor/scoring.md states the rules.

#include "lab/plan.h"
#include "model/evidence.h"

namespace warpgrade::score {

model::Submission score_evidence(const lab::Lab& lab, const lab::Plan& plan,
                                 const model::Evidence& evidence,
                                 const std::string& rerun_prefix = {});

/// A run with no lab: one test of one point, which any error takes.
model::Submission score_free_run(const std::string& name, const model::Evidence& evidence);

}  // namespace warpgrade::score
