#pragma once

// Runs a submission's cases in parallel, without letting an endless loop use up every case's limit.
//
// Each case first gets a tenth of its limits, and no more than the lab's smallest budget. That is
// enough for nearly every program, and a run that ends within them is exactly what it would have
// been with more. Those that do not end run again with all of their limits, cheapest first, until
// three have used those up too: then the other timeouts stand, unless a later case has ended,
// which shows that the program hangs on some inputs and may yet finish the rest. No step depends on
// the order in which runs finish, so neither do the verdicts.

#include <functional>
#include <vector>

#include "lab/lab.h"
#include "model/evidence.h"

namespace warpgrade::run {

using RunCase = std::function<model::CaseEvidence(size_t index, const lab::Limits& limits)>;

/// `limits` has an entry for each case, and so does the answer.
std::vector<model::CaseEvidence> run_cases(const std::vector<lab::Limits>& limits, int jobs,
                                           const RunCase& run);

bool has_error(const model::CaseEvidence& evidence, Kind kind);

}  // namespace warpgrade::run
