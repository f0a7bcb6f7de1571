#pragma once

#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

/// What one warp-wide access costs.
struct AccessCost {
  uint8_t threads = 0;
  uint8_t sectors = 0;
  uint8_t sectors_needed = 0;
  uint8_t bank_conflicts = 0;
};

/// Moving an access by a multiple of this leaves its cost the same.
inline constexpr uint32_t kSectorBytes = 32;

AccessCost cost_of(const Access& access);

}  // namespace warpgrade::vgpu
