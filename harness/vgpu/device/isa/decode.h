#pragma once

#include "vgpu/device/isa/draft.h"
#include "vgpu/device/ptx/syntax.h"

namespace warpgrade::vgpu {

/// Appends `statement` to the draft's current block. What cannot be decoded becomes an instruction
/// that stops the kernel and names it, so code that never runs does no harm.
void decode_instruction(const ptx::Statement& statement, const Site& site, Draft& draft,
                        Names& names, Code& code);

/// If `product` scales an index by a power of two, makes `sum`, which adds it to `base`, do both.
void fuse_into_address(const Draft& draft, Instruction& sum, const Instruction& product, Slot base);

}  // namespace warpgrade::vgpu
