#pragma once

// Registers of which only some bits are unset.
//
// The optimiser joins narrow members, or those of a union, into one register, and takes them apart
// again with whatever arithmetic suits it. So an instruction is tried with several values in the
// unset bits, and the bits of its result that change are unset. That can miss a bit, but it does
// not blame a neighbour.

#include "vgpu/device/core/machine.h"

namespace warpgrade::vgpu {

using LaneBits = std::array<uint64_t, kWarpSize>;
/// For each source of an instruction.
using SourceBits = std::array<LaneBits, std::tuple_size_v<decltype(Instruction::sources)>>;

/// For a pure instruction that is about to run.
LaneBits unset_bits_of_result(const Context& context, const Instruction& instruction,
                              const SourceBits& unset);

/// What a register of the current frame holds.
LaneBits values_in(const Context& context, Slot slot);

}  // namespace warpgrade::vgpu
