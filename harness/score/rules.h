#pragma once

#include "lab/lab.h"
#include "model/evidence.h"

namespace warpgrade::score {

/// Judges a rule's condition on the launches that the answer depends on. docs/instructor/scoring.md
/// says how. `seen` has a profile.
lab::ConditionOutcome check_on_launches(const lab::Condition& condition, const lab::Case& test,
                                        const model::CaseEvidence& seen);

}  // namespace warpgrade::score
