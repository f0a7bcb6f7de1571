#include "report/gradebook_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "intake/names.h"

namespace warpgrade::report {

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
  return fmt::format("{}", fmt::join(intake::name_words(text), ""));
}

}  // namespace warpgrade::report
