#pragma once

// What decides whether a thread stays in a loop.

#include "vgpu/device/core/code.h"

namespace warpgrade::vgpu {

/// If a thread comes round with the same values in `rows` as on an earlier lap, it will do so for
/// ever, whatever else the loop computes.
struct LoopSteering {
  enum class Basis : uint8_t {
    unknown,    ///< other threads, the clock or a call may end the loop
    registers,  ///< nothing but `rows`
    memory,     ///< and memory that the loop reads, which only a race could change
  };

  Basis basis = Basis::unknown;
  std::vector<Slot> rows;
};

/// For the loop of the instructions from `header` to `latch`, which jumps back to it.
LoopSteering steering_of(const Function& function, uint32_t header, uint32_t latch);

}  // namespace warpgrade::vgpu
