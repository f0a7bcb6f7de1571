#include "compare/digits.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"

namespace warpgrade::compare {
namespace {

/// Long float32 sums in two different orders agree to about this share of their size.
constexpr double kSummationError = 1e-4;
/// A sum whose terms cancel keeps an error of about this share of the largest sums.
constexpr double kCancellationError = 1e-6;
constexpr int kAllDecimals = 45;

/// 2 for "1.25", and 5 for "1.25e-3".
int decimals_written(std::string_view word, char decimal_mark) {
  const size_t letter = std::min(word.find_first_of("eE"), word.size());
  const size_t mark = word.substr(0, letter).find(decimal_mark);
  int64_t decimals = mark == word.npos ? 0 : static_cast<int64_t>(letter - mark - 1);
  if (letter < word.size()) {
    int exponent = 0;
    const size_t start = word.substr(letter + 1).starts_with('+') ? letter + 2 : letter + 1;
    std::from_chars(word.data() + start, word.data() + word.size(), exponent);
    decimals -= exponent;
  }
  return static_cast<int>(std::clamp<int64_t>(decimals, 0, kAllDecimals));
}

int most_decimals_written(std::string text) {
  const bool decimal_commas = text.find('.') == text.npos && text.find_first_of(";\t") != text.npos;
  const auto separates = [&](char c) {
    return c == ';' || c == '"' || (c == ',' && !decimal_commas);
  };
  std::replace_if(text.begin(), text.end(), separates, ' ');
  int most = 0;
  for (const std::string_view word : split_words(text)) {
    if (word.find_first_not_of("0123456789+-.,eE") != word.npos) continue;
    most = std::max(most, decimals_written(word, decimal_commas ? ',' : '.'));
  }
  return most;
}

}  // namespace

void Digits::add(const formats::Array& values, std::optional<std::string_view> text) {
  for (size_t i = 0; i < values.size(); ++i) {
    const double value = values.number(i);
    whole = whole && std::isfinite(value) && value == std::floor(value);
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  decimals = std::max(decimals, text ? most_decimals_written(to_utf8(*text)) : kAllDecimals);
}

Tolerance tolerance_for(const Digits& digits) {
  // Whole numbers were not rounded: 3 is not short for 3.4.
  const double last_digit = digits.whole ? 0 : std::pow(10.0, -digits.decimals);
  return {.absolute = std::max(last_digit, kCancellationError * digits.largest),
          .relative = kSummationError};
}

}  // namespace warpgrade::compare
