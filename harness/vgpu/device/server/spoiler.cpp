#include "vgpu/device/server/spoiler.h"

#include <cstring>
#include <utility>

namespace warpgrade::vgpu::server {

uint32_t Spoiler::next_noise() {
  state_ = state_ * 6364136223846793005U + 1442695040888963407U;
  // Changes every byte, and a float's exponent by more than any tolerance allows.
  return (static_cast<uint32_t>(state_ >> 32) & 0x07ff'ffff) | 0x4101'0101;
}

void Spoiler::spoil(std::byte* bytes, Range addresses) {
  constexpr uint64_t kWord = sizeof(uint32_t);
  for (uint64_t at = addresses.begin; at < addresses.end;) {
    const uint64_t size = std::min(kWord - at % kWord, addresses.end - at);
    std::byte* place = bytes + (at - addresses.begin);
    uint32_t word = 0;
    std::memcpy(&word, place, size);
    // With noise, a flag that was true would stay true.
    word = spoiling_ == Spoiling::erase || word == 1 ? 0 : word ^ next_noise();
    std::memcpy(place, &word, size);
    at += size;
  }
}

void Spoiler::spoil_unset(std::byte* bytes, uint64_t size) const {
  constexpr int kLargeInEveryType = 0x5f;
  if (fills_unset()) std::memset(bytes, kLargeInEveryType, size);
}

void Spoiler::spoil(std::string& text) {
  if (spoiling_ == Spoiling::erase) text.clear();
  if (!scrambles()) return;
  for (char& letter : text) {
    for (const auto& [first, last] : {std::pair('0', '9'), {'a', 'z'}, {'A', 'Z'}}) {
      if (letter < first || letter > last) continue;
      letter = letter == last ? first : static_cast<char>(letter + 1);
    }
  }
}

}  // namespace warpgrade::vgpu::server
