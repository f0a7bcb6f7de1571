#pragma once

// Our checks slow host code down, and that is never the student's timeout. So a program that uses
// up its processor time is timed again without them, and only that run can fail it.

#include <functional>

#include "run/programs.h"

namespace warpgrade::run {

using RunWithin =
    std::function<model::CaseEvidence(const backend::Launch& launch, const lab::Limits& limits)>;

/// Whether `seen`, a run of the main program, met the limit of time only because of our checks.
bool checks_took_the_time(const model::CaseEvidence& seen, const Programs& programs,
                          const lab::Limits& limits, const RunWithin& run);

/// Turns such a run's timeout into a lack of ours, which leaves the work ungraded.
void excuse_timeout(model::CaseEvidence& seen, const std::string& hint);

/// Likewise for a run whose time went on copies, which a GPU makes several times faster.
void excuse_slow_copies(model::CaseEvidence& seen, const Programs& programs,
                        const lab::Limits& limits);

/// Runs the main program, and again with time to spare if our checks took it.
model::CaseEvidence run_allowing_for_checks(const Programs& programs, const lab::Limits& limits,
                                            const RunWithin& run);

}  // namespace warpgrade::run
