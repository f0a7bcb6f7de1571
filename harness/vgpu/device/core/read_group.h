#pragma once

// An unrolled loop reads a shared array many times through one register, with only arithmetic in
// between. Such loads form a group, which is located, bounded and announced once, at its first.

#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

/// Null after the last.
inline const Instruction* next_in_group(const Instruction& load) {
  return load.otherwise == 0 ? nullptr : &load + load.otherwise;
}

/// Calls `visit` on each access of the group that `first` begins, and uses `first` up.
template <class Visit>
void for_each_in_group(Access& first, Visit visit) {
  while (true) {
    visit(first);
    const Instruction* next = next_in_group(*first.instruction);
    if (next == nullptr) return;
    const auto step = static_cast<uint32_t>(next->offset - first.instruction->offset);
    for (uint32_t& offset : first.offsets) offset += step;
    first.lowest += step;
    first.end += step;
    first.instruction = next;
  }
}

}  // namespace warpgrade::vgpu
