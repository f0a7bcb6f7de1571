#pragma once

// One program on one case.

#include "backend/backend.h"
#include "model/evidence.h"
#include "run/prepared_case.h"

namespace warpgrade::run {

struct Attempt {
  backend::Execution execution;
  model::CaseEvidence evidence;
};

/// Puts the case's inputs into `folder`, and returns the job that runs the program on them.
backend::Job stage_case(const lab::Lab& lab, const PreparedCase& test,
                        const backend::Launch& launch, const lab::Limits& limits,
                        const fs::path& folder);

/// Runs the program in a fresh folder and compares its answers. `limits` is usually the case's.
Attempt attempt_case(const lab::Lab& lab, const PreparedCase& test, const backend::Launch& launch,
                     const lab::Limits& limits);

}  // namespace warpgrade::run
