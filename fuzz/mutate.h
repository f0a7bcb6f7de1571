#pragma once

// Seeded damage for the property tests, which check in CI what the fuzzers check at length.

#include <array>
#include <random>
#include <string>
#include <string_view>

namespace warpgrade::fuzz {

/// A few changes of the kinds that break parsers: a flipped bit, a cut, a repeat, an extreme value.
inline std::string mutate(std::string bytes, std::mt19937& random) {
  using namespace std::string_view_literals;
  constexpr auto kPieces = std::to_array<std::string_view>(
      {"0", "-1", "4294967296", "99999999999999999999", "1e999", "\n", "\r", " ", ",", ";", "\"",
       ".", "{", "}", "[", "%", "\0"sv, "\xff\xff\xff\xff\xff\xff\xff\xff"});
  for (unsigned changes = 1 + random() % 3; changes > 0 && !bytes.empty(); --changes) {
    const size_t at = random() % bytes.size();
    const size_t length = 1 + random() % 12;
    const std::string_view piece = kPieces[random() % kPieces.size()];
    switch (random() % 6) {
      case 0:
        bytes[at] = static_cast<char>(bytes[at] ^ (1 << random() % 8));
        break;
      case 1:
        bytes.erase(at, length);
        break;
      case 2:
        bytes.insert(at, bytes.substr(random() % bytes.size(), length));
        break;
      case 3:
        bytes.insert(at, piece);
        break;
      case 4:
        bytes.replace(at, piece.size(), piece);
        break;
      default:
        bytes.resize(at);
    }
  }
  return bytes;
}

}  // namespace warpgrade::fuzz
