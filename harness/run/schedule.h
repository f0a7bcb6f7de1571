#pragma once

// Runs a submission's cases side by side. Each gets its whole limits, whatever became of the
// others: a program that hangs on some inputs may be right on the rest.

#include <functional>
#include <vector>

#include "lab/lab.h"
#include "model/evidence.h"

namespace warpgrade::run {

using RunCase = std::function<model::CaseEvidence(size_t index)>;

/// The answer has an entry for each case. Where programs can leave word for each other, give
/// `secrets_last`: then no case whose output a student sees runs beside or after a secret one.
std::vector<model::CaseEvidence> run_cases(const std::vector<const lab::Case*>& cases, int jobs,
                                           bool secrets_last, const RunCase& run);

bool has_error(const model::CaseEvidence& evidence, Kind kind);

}  // namespace warpgrade::run
