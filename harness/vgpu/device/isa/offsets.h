#pragma once

#include "vgpu/device/core/lanes.h"

namespace warpgrade::vgpu {

/// Works out each lane's offset, given that the first lane's is `first_offset`, and returns the
/// lanes whose access is aligned and in bounds. The first lane's must be. The other lanes get its
/// offset.
using OffsetFinder = Mask (*)(const uint64_t* addresses, Mask lanes, uint32_t first_offset,
                              uint32_t last_offset, uint32_t size, uint32_t* offsets);

OffsetFinder best_offset_finder();

}  // namespace warpgrade::vgpu
