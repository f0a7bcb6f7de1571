#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "gradebook/layout.h"
#include "term/adjustments.h"

namespace warpgrade::term {
namespace {

using gradebook::Sheet;

struct AdjustmentColumns {
  size_t header = 0;
  size_t student = 0;
  size_t item = 0;
  size_t value = 0;
  std::optional<size_t> comment;
};

std::optional<AdjustmentColumns> columns_in(const Sheet& sheet, size_t row) {
  const auto titled = [&](const std::vector<std::string>& titles) {
    return gradebook::column_titled(sheet, row, titles);
  };
  const auto student = titled({"Student"});
  const auto item = titled({"Item"});
  const auto value = titled({"Value"});
  if (!student || !item || !value) return std::nullopt;
  return AdjustmentColumns{row, *student, *item, *value, titled({"Comment", "Comments"})};
}

/// An apostrophe before a sign only keeps a spreadsheet from taking the cell for a formula.
std::string as_typed(std::string_view cell) {
  cell = trim(cell);
  if (cell.starts_with('\'') && cell.find_first_of("=+-@") == 1) cell.remove_prefix(1);
  return std::string(cell);
}

bool is_all_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

void check_titles_differ(const Sheet& sheet, const AdjustmentColumns& columns) {
  for (size_t column = 0; column < sheet.columns(columns.header); ++column) {
    const std::string title = gradebook::squashed(sheet.cell(columns.header, column));
    const bool is_ours = title == "student" || title == "item" || title == "value";
    if (is_ours && gradebook::column_titled(sheet, columns.header, {title}) != column) {
      throw UsageError(
          fmt::format("{}: two columns are titled '{}'", sheet.place_of(columns.header), title));
    }
  }
}

std::vector<model::Adjustment> rows_below(const Sheet& sheet, const AdjustmentColumns& columns) {
  check_titles_differ(sheet, columns);
  const std::string damage = sheet.damage_below(columns.header);
  if (!damage.empty()) throw UsageError(damage);
  std::vector<model::Adjustment> rows;
  for (size_t row = columns.header + 1; row < sheet.rows(); ++row) {
    model::Adjustment read{
        as_typed(sheet.cell(row, columns.student)), as_typed(sheet.cell(row, columns.item)),
        as_typed(sheet.cell(row, columns.value)),
        columns.comment ? as_typed(sheet.text(row, *columns.comment)) : "", sheet.line_of(row)};
    const bool blank = read.student.empty() && read.item.empty() && read.value.empty() &&
                       (!columns.comment || sheet.cell(row, *columns.comment).empty());
    if (blank || columns_in(sheet, row)) continue;
    const std::string next = sheet.cell(row, columns.value + 1);
    if (columns.comment == columns.value + 1 && is_all_digits(read.value) &&
        is_all_digits(next.substr(0, next.size() - (next.ends_with('%') ? 1 : 0)))) {
      throw UsageError(
          fmt::format("{0}: '{1},{2}' may be one number: write {1}.{2}, or a comment in words",
                      sheet.place_of(row), read.value, next));
    }
    rows.push_back(std::move(read));
  }
  return rows;
}

}  // namespace

std::vector<model::Adjustment> read_adjustments(std::string_view bytes, const std::string& origin) {
  if (trim(decode_text(bytes)).empty()) return {};
  for (const Sheet& sheet : Sheet::readings(bytes, origin)) {
    for (size_t row = 0; row < sheet.rows(); ++row) {
      if (const auto columns = columns_in(sheet, row)) return rows_below(sheet, *columns);
    }
  }
  throw UsageError(origin + ":1: the header is missing: write Student,Item,Value,Comment");
}

}  // namespace warpgrade::term
