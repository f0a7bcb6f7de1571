#pragma once

#include "backend/backend.h"
#include "lab/plan.h"
#include "run/judge.h"

namespace warpgrade::run {

/// The plan points into `lab`. Throws UsageError if a chosen case cannot run, or none can.
lab::Plan make_plan(const lab::Lab& lab, const Options& options, const backend::Backend& backend);

}  // namespace warpgrade::run
