#include "compare/digits.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"

namespace warpgrade::compare {
namespace {

/// Long float32 sums in two different orders agree to about this share of their size.
constexpr double kSummationError = 1e-4;
/// A sum whose terms cancel keeps an error of up to this share of the largest sums.
constexpr double kCancellationError = 1e-5;
/// That allowance never passes this share of a file's largest value.
constexpr double kMostCancellation = 1e-3;
/// Sums of whole numbers are exact in float32 up to here, though a file may keep only six digits.
constexpr double kWholeInFloat = 1 << 24;
constexpr double kSixDigits = 1e-5;

void add_word(std::string_view word, char decimal_mark, Digits& digits) {
  const size_t letter = std::min(word.find_first_of("eE"), word.size());
  const size_t mark = word.substr(0, letter).find(decimal_mark);
  const auto after_mark = static_cast<int64_t>(mark == word.npos ? 0 : letter - mark - 1);
  const auto limited = [](int64_t count) {
    return static_cast<int>(std::clamp<int64_t>(count, 0, Digits::kUnrounded));
  };
  int exponent = 0;
  if (letter < word.size()) {
    const size_t start = word.substr(letter + 1).starts_with('+') ? letter + 2 : letter + 1;
    std::from_chars(word.data() + start, word.data() + word.size(), exponent);
  }
  digits.decimals = std::max(digits.decimals, limited(after_mark - exponent));
  digits.has_points |= mark != word.npos;
  // Only %e writes a zero exponent or a small one, and it rounds every number alike.
  if (letter < word.size() && exponent > -4 && exponent < 6) {
    digits.mantissa_decimals = std::max(digits.mantissa_decimals, limited(after_mark));
  }
}

void add_words(std::string text, Digits& digits) {
  const bool decimal_commas = text.find('.') == text.npos && text.find_first_of(";\t") != text.npos;
  const auto separates = [&](char c) {
    return c == ';' || c == '"' || (c == ',' && !decimal_commas);
  };
  std::replace_if(text.begin(), text.end(), separates, ' ');
  for (const std::string_view word : split_words(text)) {
    if (word.find_first_not_of("0123456789+-.,eE") == word.npos)
      add_word(word, decimal_commas ? ',' : '.', digits);
  }
}

}  // namespace

void Digits::add(const formats::Array& values, std::optional<std::string_view> text) {
  double scale = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const double value = values.number(i);
    whole = whole && std::isfinite(value) && value == std::floor(value);
    positive = positive && value > 0;
    if (std::isfinite(value)) scale = std::max(scale, std::abs(value));
  }
  largest = std::max(largest, scale);
  if (scale > 0) smallest_scale = std::min(smallest_scale, scale);
  if (text) return add_words(decode_text(*text), *this);
  decimals = kUnrounded;
  has_points |= !is_integer(values.type());
}

Tolerance tolerance_for(const Digits& digits) {
  const auto half_of_place = [](int decimals) { return 0.5 * std::pow(10.0, -decimals); };
  const double printed_share =
      digits.mantissa_decimals > 0 ? half_of_place(digits.mantissa_decimals) : 0;
  // Whole numbers were not rounded: 3 is not short for 3.4.
  if (digits.whole && digits.largest < kWholeInFloat) {
    return {.absolute = kSixDigits, .relative = kSixDigits + printed_share};
  }
  const double rounding = digits.whole ? 0 : half_of_place(digits.decimals);
  const double cancellation = digits.positive ? 0
                                              : std::min(kCancellationError * digits.largest,
                                                         kMostCancellation * digits.smallest_scale);
  return {.absolute = rounding + cancellation, .relative = kSummationError + printed_share};
}

}  // namespace warpgrade::compare
