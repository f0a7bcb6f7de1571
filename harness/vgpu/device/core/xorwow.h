#pragma once

#include <array>
#include <cstdint>

namespace warpgrade::vgpu {

/// The five shift registers of Marsaglia's XORWOW generator, which is cuRAND's default.
using XorwowRegisters = std::array<uint32_t, 5>;

/// Advances by `count` times 2^`stride_bits` steps, for a stride of at most 2^67.
void skip_xorwow(XorwowRegisters& registers, uint64_t count, uint32_t stride_bits);

}  // namespace warpgrade::vgpu
