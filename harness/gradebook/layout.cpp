#include "gradebook/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "intake/names.h"

namespace warpgrade::gradebook {

std::optional<size_t> column_titled(const Sheet& sheet, size_t row,
                                    const std::vector<std::string>& titles) {
  for (size_t column = 0; column < sheet.columns(row); ++column) {
    const std::string title = squashed(sheet.cell(row, column));
    if (std::ranges::find(titles, title, squashed) != titles.end()) return column;
  }
  return std::nullopt;
}

std::optional<double> parse_points(std::string_view text) {
  const size_t decimal_mark = text.find_last_of(".,");
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (i == decimal_mark) {
      plain += '.';
    } else if (std::string_view(".,' +").find(text[i]) == std::string_view::npos) {
      plain += text[i];
    }
  }
  if (plain.empty() || std::isalpha(static_cast<unsigned char>(plain[0]))) return std::nullopt;
  double points = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), points);
  if (error != std::errc() || end != plain.data() + plain.size()) return std::nullopt;
  return points;
}

std::string squashed(std::string_view text) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  std::string joined;
  for (const std::string& word : intake::name_words(text)) {
    if (!joined.empty() && is_digit(joined.back()) && is_digit(word.front())) joined += '.';
    joined += word;
  }
  return joined;
}

std::string in_any_order(std::string_view name) {
  std::vector<std::string> words = intake::name_words(name);
  if (name.find_first_of("0123456789") == std::string_view::npos) std::ranges::sort(words);
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace warpgrade::gradebook
