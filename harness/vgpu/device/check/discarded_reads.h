#pragma once

// Reads whose value a thread throws away, as in `v = cells[i + d]; if (i % 2 == 0) use(v)`. They
// race with nothing that matters.

#include "vgpu/device/check/evaluator.h"

namespace warpgrade::vgpu {

/// Whether every use of the value is behind a condition that is false for the evaluator's thread.
bool discards_read(const DataFlow& flow, Evaluator& thread, DataFlow::Index read);

/// Whether it is behind conditions that follow from a thread's position, so that some thread might.
bool may_discard_read(const DataFlow& flow, Evaluator& thread, DataFlow::Index read);

}  // namespace warpgrade::vgpu
