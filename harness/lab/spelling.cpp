#include "lab/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>
#include <vector>

#include "base/text.h"

namespace warpgrade::lab {

std::string unknown_word(std::string_view what, std::string_view word,
                         std::span<const std::string_view> valid) {
  const std::string start = fmt::format("unknown {} '{}'", what, printable_line(word, 60));
  if (const auto nearest = nearest_word(word, valid)) {
    return fmt::format("{}; did you mean '{}'?", start, *nearest);
  }
  if (valid.empty()) return start + "; there are none";
  return fmt::format("{}; choose from {}", start, fmt::join(valid, ", "));
}

std::string unknown_word(std::string_view what, std::string_view word,
                         std::span<const std::string> valid) {
  return unknown_word(what, word, std::vector<std::string_view>(valid.begin(), valid.end()));
}

std::optional<double> take_number(std::string_view& text) {
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || !std::isfinite(value)) return std::nullopt;
  text.remove_prefix(end - text.data());
  return value;
}

std::optional<double> to_number(std::string_view text) {
  const std::optional<double> value = take_number(text);
  return text.empty() ? value : std::nullopt;
}

}  // namespace warpgrade::lab
