#pragma once

// The spoilt runs that origin.h asks for.

#include <vector>

#include "run/rerun.h"

namespace warpgrade::run {

/// Sets CaseEvidence::host_work for each right answer that kernels did not make.
void trace_answers(const lab::Lab& lab, std::vector<RanCase> cases, int jobs);

}  // namespace warpgrade::run
