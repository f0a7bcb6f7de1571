#include "formats/csv.h"

#include <algorithm>

#include "base/text.h"

namespace warpgrade::formats {

bool take_record(std::string_view& text, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  bool closed = true;
  for (bool more = true; more;) {
    size_t end = 0;
    while (end < text.size() && text[end] == ' ' && separator != ' ') ++end;
    // A doubled quote closes one quoted run and opens the next.
    while (end < text.size() && text[end] == '"') {
      end = text.find('"', end + 1);
      closed = end != std::string_view::npos;
      end = closed ? end + 1 : text.size();
    }
    while (end < text.size() && text[end] != separator && text[end] != '\n' && text[end] != '\r') {
      ++end;
    }
    cells.push_back(text.substr(0, end));
    text.remove_prefix(end);
    more = text.starts_with(separator);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
  }
  return closed;
}

std::string unquoted(std::string_view cell) {
  cell = trim(cell);
  if (!cell.starts_with('"')) return std::string(cell);
  std::string value;
  for (size_t i = 1; i < cell.size(); ++i) {
    if (cell[i] == '"') ++i;
    if (i < cell.size()) value += cell[i];
  }
  return value;
}

std::string csv_record(const std::vector<std::string>& cells, std::string_view line_end) {
  std::string record;
  for (const std::string& cell : cells) {
    if (&cell != &cells.front()) record += ',';
    const bool quoted = cell.find_first_of(",\"\r\n") != std::string::npos;
    if (quoted) record += '"';
    for (const char c : cell) record.append(c == '"' ? 2 : 1, c);
    if (quoted) record += '"';
  }
  return record.append(line_end);
}

}  // namespace warpgrade::formats
