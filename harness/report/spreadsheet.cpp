#include "report/spreadsheet.h"

#include "base/text.h"
#include "formats/csv.h"

namespace warpgrade::report {

// An apostrophe makes a spreadsheet take a cell as text. Where the list separator is ';', Excel
// starts a new cell after each one, quotes or not.
std::string text_cell(std::string_view text) {
  constexpr size_t kLongestCell = 2000;
  std::string cell;
  bool starts_cell = true;
  for (const char c : printable_line(text, kLongestCell)) {
    if (starts_cell && (c == '=' || c == '+' || c == '-' || c == '@')) cell += '\'';
    starts_cell = c == ';' || (starts_cell && (c == ' ' || c == '"'));
    cell += c;
  }
  return cell;
}

std::string spreadsheet(const std::vector<std::vector<std::string>>& rows) {
  std::string text(formats::kUtf8Mark);
  for (const std::vector<std::string>& row : rows) text += formats::csv_record(row);
  return text;
}

}  // namespace warpgrade::report
