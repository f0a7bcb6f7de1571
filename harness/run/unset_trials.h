#pragma once

// Host code that reads a cell which nothing on the device wrote gets a warning, since values are
// not followed through it. Running the program again, with noise in such cells, shows whether they
// reach its answer. If so, the warning becomes an error.

#include <functional>
#include <vector>

#include "run/rerun.h"

namespace warpgrade::run {

void try_unset_reads(const lab::Lab& lab, const std::vector<RanCase>& cases);

/// For a program with no lab, whose answer is what it prints. `run` takes a Job::spoiling.
void try_unset_reads(model::CaseEvidence& seen, const std::function<sandbox::Outcome(int)>& run);

/// Whether `spoilt` differs where two honest runs agree, and by more than a timer would.
bool prints_otherwise(std::string_view honest, std::string_view again, std::string_view spoilt);

}  // namespace warpgrade::run
