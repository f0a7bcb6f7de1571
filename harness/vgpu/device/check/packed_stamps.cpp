// A token is a count and a distance, to copy that many steps from that far back, or else a zero and
// one step in four parts.

#include "vgpu/device/check/packed_stamps.h"

#include <algorithm>
#include <cstring>

namespace warpgrade::vgpu {
namespace {

constexpr size_t kStepParts = sizeof(uint64_t) / sizeof(uint16_t);

using Steps = std::array<uint64_t, kPageStamps>;

size_t repeats_from(const Steps& steps, size_t earlier, size_t at) {
  return std::mismatch(steps.begin() + at, steps.end(), steps.begin() + earlier).first -
         (steps.begin() + at);
}

}  // namespace

PackedStamps::PackedStamps(std::span<const Stamp, kPageStamps> stamps) {
  Steps steps;
  steps[0] = stamps[0].bits;
  for (size_t at = 1; at < kPageStamps; ++at) steps[at] = stamps[at].bits - stamps[at - 1].bits;

  std::array<uint16_t, 1 + kPageStamps * (1 + kStepParts)> code;
  size_t length = 1;
  std::array<uint16_t, 64> token_with_step{};  // by a hash of the step that it began with
  for (size_t at = 0; at < kPageStamps;) {
    uint16_t& earlier = token_with_step[steps[at] * 0x9e3779b97f4a7c15 >> 58];
    const size_t count = at == 0 ? 0 : repeats_from(steps, earlier, at);
    code[length++] = count;
    if (count != 0) {
      code[length++] = at - earlier;
    } else {
      std::memcpy(&code[length], &steps[at], sizeof(uint64_t));
      length += kStepParts;
    }
    earlier = at;
    at += std::max<size_t>(count, 1);
  }
  code[0] = length;
  code_ = std::make_unique_for_overwrite<uint16_t[]>(length);
  std::copy_n(code.begin(), length, code_.get());
}

size_t PackedStamps::size() const { return empty() ? 0 : code_[0] * sizeof(uint16_t); }

void PackedStamps::unpack(std::span<Stamp, kPageStamps> stamps) const {
  const uint16_t* token = &code_[1];
  for (size_t at = 0; at < kPageStamps;) {
    if (const size_t count = *token++; count != 0) {
      const size_t distance = *token++;
      for (const size_t end = at + count; at < end; ++at) stamps[at] = stamps[at - distance];
    } else {
      std::memcpy(&stamps[at++].bits, token, sizeof(uint64_t));
      token += kStepParts;
    }
  }
  for (size_t at = 1; at < kPageStamps; ++at) stamps[at].bits += stamps[at - 1].bits;
}

}  // namespace warpgrade::vgpu
