#include "report/sheet.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace warpgrade::report {

Sheet::Sheet(std::string_view bytes, std::string origin) : origin_(std::move(origin)) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw UsageError(fmt::format("{} is a spreadsheet or an archive: give the CSV file", origin_));
  }
  const bool ready = is_utf8(bytes) && bytes.find('\0') == std::string_view::npos;
  text_ = ready ? std::string(bytes) : fmt::format("{}{}", kByteOrderMark, to_utf8(bytes));

  // The true delimiter gives the most cells. Commas in names and decimals give only some.
  constexpr size_t kSampleRows = 12;
  size_t most_cells = 0;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    size_t cells = 0;
    for (const auto& row : parse(delimiter, kSampleRows)) cells += row.size();
    if (cells > most_cells) std::tie(most_cells, delimiter_) = std::pair(cells, delimiter);
  }
  rows_ = parse(delimiter_, text_.size());
  if (!rows_.empty() && rows_.back().back().end == std::string::npos) {
    throw UsageError(fmt::format("{}:{}: a quote is never closed", origin_, line_of(rows() - 1)));
  }
}

size_t Sheet::end_of_cell(size_t begin, char delimiter) const {
  size_t at = std::min(text_.find_first_not_of(' ', begin), text_.size());
  while (at < text_.size() && text_[at] == '"') {
    at = text_.find('"', at + 1);
    if (at++ == std::string::npos) return std::string::npos;
  }
  return std::min(text_.find_first_of(std::string{delimiter, '\r', '\n'}, at), text_.size());
}

Sheet::Rows Sheet::parse(char delimiter, size_t most_rows) const {
  Rows rows;
  size_t at = text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  while (at < text_.size() && rows.size() < most_rows) {
    std::vector<Span>& row = rows.emplace_back();
    for (bool more = true; more; ++at) {
      row.push_back({at, end_of_cell(at, delimiter)});
      at = row.back().end;
      if (at == std::string::npos) return rows;
      more = text_[at] == delimiter;
      if (text_.compare(at, 2, "\r\n") == 0) ++at;
    }
  }
  return rows;
}

size_t Sheet::line_of(size_t row) const {
  return 1 + std::ranges::count(std::string_view(text_).substr(0, rows_[row][0].begin), '\n');
}

std::string Sheet::cell(size_t row, size_t column) const {
  if (column >= columns(row)) return "";
  const Span span = rows_[row][column];
  const std::string_view raw =
      trim(std::string_view(text_).substr(span.begin, span.end - span.begin));
  std::string value;
  const bool quoted = raw.starts_with('"');
  for (size_t i = quoted ? 1 : 0; i < raw.size(); ++i) {
    if (quoted && raw[i] == '"') ++i;
    if (i < raw.size()) value += raw[i];
  }
  for (size_t at = 0; (at = value.find("\u00a0", at)) != std::string::npos;) {
    value.replace(at, 2, " ");
  }
  return std::string(trim(value));
}

void Sheet::set(size_t row, size_t column, std::string_view value) {
  const std::string field = csv_field(value, delimiter_);
  if (column < columns(row)) {
    replacements_[rows_[row][column].begin] = {rows_[row][column].end, field};
  } else {
    const size_t end = rows_[row].back().end;
    replacements_[end] = {end, std::string(column + 1 - columns(row), delimiter_) + field};
  }
}

std::string Sheet::text() const {
  std::string out;
  size_t copied = 0;
  for (const auto& [begin, replacement] : replacements_) {
    out.append(text_, copied, begin - copied).append(replacement.text);
    copied = replacement.end;
  }
  return out.append(text_, copied);
}

std::string csv_field(std::string_view value, char delimiter) {
  if (value.find_first_of(std::string{delimiter, '"', '\r', '\n'}) == std::string_view::npos) {
    return std::string(value);
  }
  return fmt::format("\"{}\"", fmt::join(split(value, '"'), "\"\""));
}

}  // namespace warpgrade::report
