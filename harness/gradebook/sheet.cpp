#include "gradebook/sheet.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "formats/csv.h"
#include "intake/names.h"

namespace warpgrade::gradebook {

std::vector<Sheet> Sheet::readings(std::string_view bytes, const std::string& origin) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw UsageError(fmt::format("{} is a spreadsheet or an archive: give the CSV file", origin));
  }
  std::string text = require_text(bytes, origin);
  if (text.ends_with('\x1a')) text.pop_back();
  std::vector<Sheet> sheets;
  for (const char separator : {',', ';', '\t', '|'}) sheets.push_back({text, separator, origin});
  return sheets;
}

Sheet::Sheet(std::string_view text, char separator, std::string origin)
    : origin_(std::move(origin)) {
  std::vector<std::string_view> cells;
  for (int line = 1; !text.empty();) {
    const std::string_view before = text;
    closed_ = formats::take_record(text, separator, cells);
    Record& record = rows_.emplace_back(Record{line});
    for (const std::string_view cell : cells) record.cells.push_back(formats::unquoted(cell));
    line += split_lines(before.substr(0, before.size() - text.size())).size();
  }
}

std::string Sheet::place_of(size_t row) const {
  return fmt::format("{}:{}", origin_, line_of(row));
}

std::string Sheet::text(size_t row, size_t column) const {
  return column < columns(row) ? rows_[row].cells[column] : "";
}

std::string Sheet::cell(size_t row, size_t column) const {
  return std::string(trim(intake::plain_form(text(row, column))));
}

std::string Sheet::damage_below(size_t header) const {
  if (!closed_) return place_of(rows() - 1) + ": a quote is never closed";
  for (size_t row = header + 1; row < rows(); ++row) {
    for (size_t column = columns(header); column < columns(row); ++column) {
      if (cell(row, column).empty()) continue;
      return place_of(row) +
             ": the row has more cells than the header: put a cell that holds the separator in "
             "double quotes";
    }
  }
  return "";
}

}  // namespace warpgrade::gradebook
