#pragma once

#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

/// Loads the 4 bytes at each lane's offset from `bytes`, which points into the access's region.
/// The commonest load has code of its own for each instruction set.
using WordGather = void (*)(const Access& access, const std::byte* bytes, uint32_t* values);

WordGather best_word_gather();

}  // namespace warpgrade::vgpu
