#pragma once

// Numbers as text, whatever the locale.

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/array.h"

namespace warpgrade::formats {

/// The whole of `word` as a number: "1", "+1.", ".5", "1e-3", "inf", "nan".
std::optional<double> parse_number(std::string_view word);

/// The end of a message about a word that looks like a number only to the eye, or "".
std::string unseen_cause(std::string_view word);

/// Puts the number in a cell. Returns why it cannot ("'1.5' is not a whole number"), or nothing.
std::optional<std::string> store_number(std::string_view word, Array& array, size_t index);
std::optional<std::string> store_number(long double value, Array& array, size_t index);

/// Appends the digits at `at` to `value`, and returns how many there were.
inline int read_digits(const char*& at, const char* end, uint64_t& value) {
  const char* const start = at;
  for (; at != end && static_cast<unsigned char>(*at - '0') < 10; ++at) {
    value = value * 10 + static_cast<unsigned>(*at - '0');
  }
  return static_cast<int>(std::min<ptrdiff_t>(at - start, 1000));
}

/// Reads a number of up to 15 digits, such as -12.375 or 1.5e-03, exactly, and returns its end.
/// Returns null for anything harder. Large files spend nearly all
/// their time here.
template <std::floating_point T>
const char* read_short_decimal(const char* at, const char* end, T& value) {
  static constexpr auto kPowersOfTen =
      std::to_array<double>({1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                             1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22});
  const bool negative = *at == '-';
  at += negative ? 1 : 0;
  uint64_t digits = 0;
  const int whole = read_digits(at, end, digits);
  const int decimals = at != end && *at == '.' ? read_digits(++at, end, digits) : 0;
  if (whole + decimals == 0 || whole + decimals > 15) return nullptr;
  int power = -decimals;
  if (end - at > 1 && (*at == 'e' || *at == 'E')) {
    const char sign = *++at;
    at += sign == '-' || sign == '+' ? 1 : 0;
    uint64_t exponent = 0;
    const int length = read_digits(at, end, exponent);
    if (length == 0 || length > 3) return nullptr;
    power += sign == '-' ? -static_cast<int>(exponent) : static_cast<int>(exponent);
    if (std::abs(power) >= std::ssize(kPowersOfTen)) return nullptr;
  }
  // Both operands are exact, so the result is the nearest double. Rounding that again gives the
  // nearest float, unless it lies just halfway between two.
  const auto mantissa = static_cast<double>(static_cast<int64_t>(digits));
  const auto bits = std::bit_cast<uint64_t>(power > 0 ? mantissa * kPowersOfTen[power]
                                                      : mantissa / kPowersOfTen[-power]);
  if (sizeof(T) == 4 && (bits & 0x1FFFFFFF) == 0x10000000) return nullptr;
  value = static_cast<T>(std::bit_cast<double>(bits | uint64_t{negative} << 63));
  return at;
}

/// Reads the number at `at` and returns its end, or null where `store_number` has to look at it.
template <class T>
const char* read_plain_number(const char* at, const char* end, T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    if (const char* after = read_short_decimal(at, end, value)) return after;
  }
  const auto [after, error] = std::from_chars(at, end, value);
  return error == std::errc{} ? after : nullptr;
}

}  // namespace warpgrade::formats
