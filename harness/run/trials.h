#pragma once

// The spoilt runs that origin.h asks for.

#include <vector>

#include "run/loaded_case.h"
#include "run/programs.h"

namespace warpgrade::run {

/// A case that has run, and what ran it.
struct RanCase {
  const LoadedCase* test;
  const Programs* programs;
  model::CaseEvidence* seen;
};

/// Sets CaseEvidence::host_work for each right answer that kernels did not make.
void trace_answers(const lab::Lab& lab, std::vector<RanCase> cases, int jobs);

}  // namespace warpgrade::run
