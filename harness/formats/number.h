#pragma once

// Numbers as text, whatever the locale.

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "formats/array.h"

namespace warpgrade::formats {

/// The whole of `word` as a number: "1", "+1.", ".5", "1e-3", "inf", "nan".
std::optional<double> parse_number(std::string_view word);

/// Puts the number in a cell. Returns why it cannot ("'1.5' is not a whole number"), or nothing.
std::optional<std::string> store_number(std::string_view word, Array& array, size_t index);
std::optional<std::string> store_number(long double value, Array& array, size_t index);

/// Reads a plain decimal such as -12.375, exactly, and returns its end. Returns null for anything
/// harder, which is then for `store_number`. Large files spend nearly all their time here.
template <class T>
const char* read_plain_number(const char* at, const char* end, T& value) {
  constexpr auto kPowersOfTen = std::to_array<double>(
      {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15});
  uint64_t digits = 0;
  const auto read_digits = [&] {
    const char* start = at;
    for (; at != end && static_cast<unsigned char>(*at - '0') < 10; ++at) {
      digits = digits * 10 + static_cast<unsigned>(*at - '0');
    }
    return static_cast<size_t>(at - start);
  };
  const bool negative = *at == '-';
  at += negative ? 1 : 0;
  const size_t whole = read_digits();
  size_t decimals = 0;
  if (std::is_floating_point_v<T> && at != end && *at == '.') {
    ++at;
    decimals = read_digits();
  }
  if (whole + decimals == 0 || whole + decimals >= kPowersOfTen.size()) return nullptr;

  if constexpr (std::is_floating_point_v<T>) {
    // Both operands are exact, so the quotient is the nearest double. Rounding that again gives the
    // nearest float, unless it lies just halfway between two.
    const double quotient =
        static_cast<double>(static_cast<int64_t>(digits)) / kPowersOfTen[decimals];
    const uint64_t bits = std::bit_cast<uint64_t>(quotient);
    if (sizeof(T) == 4 && (bits & 0x1FFFFFFF) == 0x10000000) return nullptr;
    value = static_cast<T>(std::bit_cast<double>(bits | uint64_t{negative} << 63));
  } else {
    if (digits > static_cast<uint64_t>(std::numeric_limits<T>::max())) return nullptr;
    if (negative && std::is_unsigned_v<T>) return nullptr;
    value = static_cast<T>(negative ? 0 - digits : digits);
  }
  return at;
}

}  // namespace warpgrade::formats
