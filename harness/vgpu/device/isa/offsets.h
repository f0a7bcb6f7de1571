#pragma once

#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

/// Sets the `offsets`, `lanes`, `lowest` and `end` of an access whose region and size are known.
/// The first of `lanes` must be aligned and in bounds, at `first_offset`; the access takes in the
/// others that are too.
using OffsetFinder = void (*)(const uint64_t* addresses, Mask lanes, uint32_t first_offset,
                              Access& access);

OffsetFinder best_offset_finder();

}  // namespace warpgrade::vgpu
