#pragma once

// Where threads meet: block barriers, and the warp's shuffles, votes and __syncwarp.

#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

/// `path` has reached a collective. Carries it out if it needs no other lanes; else leaves the path
/// waiting and returns false.
bool arrive_at_collective(Context& context, Path& path);

/// Carries out one collective of the current warp whose lanes have all arrived, if there is one.
bool complete_collective(Context& context);

/// For when no lane of the warp can move: carries out one waiting collective, if there is one,
/// without the lanes that it lacks.
bool force_collective(Context& context);

/// Lets the threads of the current block go on, once every one that is live waits at a barrier.
void release_barrier(Context& context);

}  // namespace warpgrade::vgpu
