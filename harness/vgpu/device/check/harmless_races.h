#pragma once

#include "vgpu/device/check/evaluator.h"

namespace warpgrade::vgpu {

/// Whether a read that races with a write leads to the same result, whichever comes first.
///
/// That is judged from all that the value can reach, never from the values of this run. The write
/// must settle its cell: clamp it, lower or raise it atomically, or replace a value that it has
/// tested by one that all threads agree on. And the value read must only decide on writes of that
/// sort, where a stale value merely repeats one, or on a test that the write cannot turn.
bool is_harmless_race(const DataFlow& flow, const Context& context, DataFlow::Index read,
                      DataFlow::Index write);

}  // namespace warpgrade::vgpu
