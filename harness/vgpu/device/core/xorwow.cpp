// A step is linear over single bits, so 2^n steps are a matrix, found by squaring.

#include "vgpu/device/core/xorwow.h"

#include <bit>
#include <vector>

namespace warpgrade::vgpu {
namespace {

constexpr size_t kStateBits = 160;
constexpr size_t kLongestJump = 67 + 64;

/// What each single bit of the state turns into.
using Jump = std::array<XorwowRegisters, kStateBits>;

XorwowRegisters after_jump(const Jump& jump, const XorwowRegisters& before) {
  XorwowRegisters after{};
  for (size_t word = 0; word < before.size(); ++word) {
    for (uint32_t rest = before[word]; rest != 0; rest &= rest - 1) {
      const XorwowRegisters& image = jump[word * 32 + std::countr_zero(rest)];
      for (size_t i = 0; i < after.size(); ++i) after[i] ^= image[i];
    }
  }
  return after;
}

std::vector<Jump> powers_of_a_step() {
  std::vector<Jump> jumps(kLongestJump);
  for (size_t bit = 0; bit < kStateBits; ++bit) {
    XorwowRegisters v{};
    v[bit / 32] = 1U << bit % 32;
    const uint32_t t = v[0] ^ v[0] >> 2;
    jumps[0][bit] = {v[1], v[2], v[3], v[4], v[4] ^ v[4] << 4 ^ t ^ t << 1};
  }
  for (size_t n = 1; n < jumps.size(); ++n) {
    for (size_t bit = 0; bit < kStateBits; ++bit)
      jumps[n][bit] = after_jump(jumps[n - 1], jumps[n - 1][bit]);
  }
  return jumps;
}

}  // namespace

void skip_xorwow(XorwowRegisters& registers, uint64_t count, uint32_t stride_bits) {
  static const std::vector<Jump> jumps = powers_of_a_step();
  for (; count != 0; count &= count - 1)
    registers = after_jump(jumps.at(stride_bits + std::countr_zero(count)), registers);
}

}  // namespace warpgrade::vgpu
