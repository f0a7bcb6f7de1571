// CSV and TSV files of numbers, as spreadsheets save them. The separator is found from the last
// line, which is surely data. Leading rows of words are a title or a header, and are skipped.

#include <algorithm>

#include "base/text.h"
#include "formats/codecs.h"
#include "formats/csv.h"
#include "formats/number.h"

namespace warpgrade::formats {
namespace {

/// Cells point into the source, and have lost their blanks and quotes.
using Row = std::vector<std::string_view>;

std::string_view strip_cell(std::string_view cell) {
  for (size_t before = 0; before != cell.size();) {
    before = cell.size();
    cell = trim(cell);
    if (cell.ends_with('\x1a')) cell.remove_suffix(1);
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
      cell = cell.substr(1, cell.size() - 2);
    }
  }
  return cell;
}

/// Drops empty cells at the end. The separator ' ' stands for any run of blanks.
Row split_row(std::string_view line, char separator) {
  Row row;
  take_record(line, separator, row);
  for (std::string_view& cell : row) cell = strip_cell(cell);
  if (separator == ' ') std::erase(row, "");
  while (!row.empty() && row.back().empty()) row.pop_back();
  return row;
}

/// "1,5" is one number or two. A line such as "1,05" or "-0,5" shows a column of decimals, and one
/// such as "1, 5", "1,5.0" or a header "x,y" shows two columns. Fails if no line tells.
bool is_one_decimal_column(const Source& source, const std::vector<std::string_view>& lines) {
  bool shown = false;
  size_t header_width = 0;
  std::string_view doubtful;
  for (const std::string_view line : lines) {
    const Row row = split_row(line, ',');
    if (row.empty()) continue;
    if (!parse_number(row[0])) {
      header_width = row.size();
      continue;
    }
    if (row.size() > 2 || trim(line).find_first_of(". \t") != line.npos) return false;
    if (row.size() < 2) continue;
    const bool adjacent = row[0].data() + row[0].size() + 1 == row[1].data();
    if (!adjacent || row[0].find_first_not_of("+-0123456789") != line.npos) return false;
    if (row[1].find_first_not_of("0123456789") != line.npos) return false;
    shown |= row[0] == "-0" || (row[1].size() > 1 && row[1][0] == '0');
    if (doubtful.empty()) doubtful = trim(line);
  }
  if (header_width == 2) return false;
  if (shown || doubtful.empty() || !source.may_have_decimal_commas) return shown;
  source.fail(doubtful, "'" + printable_line(doubtful, 40) +
                            "' may be one number with a decimal comma, or two numbers; start the "
                            "file with the line 'sep=;' for one, or 'sep=,' for two");
}

char find_separator(const Source& source, const std::vector<std::string_view>& lines,
                    Format format) {
  const std::string_view first = strip_cell(lines.front());
  if (first.size() == 5 && to_lower(first).starts_with("sep=")) return first[4];
  const auto last = std::find_if(lines.rbegin(), lines.rend(), [](std::string_view line) {
    return line.find_first_of("0123456789nN") != line.npos;
  });
  if (last == lines.rend()) return ',';
  const std::string_view line = trim(*last);
  const auto has = [&](std::string_view part) { return line.find(part) != line.npos; };
  if (has(";")) return ';';
  if (has("|")) return '|';
  if (has("\t") && !has(",\t") && !has("\t,")) return '\t';
  // libwb writes commas into its .tsv files, but a lone comma there is a decimal one.
  if (format == Format::tsv && std::count(line.begin(), line.end(), ',') < 2) return '\t';
  if (is_one_decimal_column(source, lines)) return ';';
  return has(",") || !has(" ") ? ',' : ' ';
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string replaced;
  size_t start = 0;
  for (size_t at = text.find(from); at != text.npos; at = text.find(from, start)) {
    replaced.append(text, start, at - start).append(to);
    start = at + from.size();
  }
  if (start > 0) text = replaced.append(text, start);
}

/// True for "1,234" and "-12,345,678" when `mark` is a comma.
bool is_grouped(std::string_view whole, char mark) {
  if (whole.starts_with('-') || whole.starts_with('+')) whole.remove_prefix(1);
  const std::vector<std::string_view> groups = split(whole, mark);
  if (groups.size() < 2 || groups[0].empty() || groups[0].size() > 3 || whole[0] == '0')
    return false;
  return std::all_of(groups.begin() + 1, groups.end(), [](std::string_view group) {
    return group.size() == 3 && group.find_first_not_of("0123456789") == group.npos;
  });
}

/// The decimal mark that a cell proves, or 0. "1,234" and "1.234" prove nothing.
char proven_mark(std::string_view cell) {
  const size_t last = cell.find_last_of(".,");
  if (last == cell.npos) return 0;
  const char mark = cell[last];
  if (!is_grouped(cell, mark)) return mark;
  if (cell.find(mark) == last) return 0;
  return mark == '.' ? ',' : '.';
}

/// The cell as C would write it. It is returned as it is if its digits are grouped wrongly.
std::string plain_spelling(std::string_view cell, char decimal_mark) {
  std::string text(cell);
  replace_all(text, "\xE2\x88\x92", "-");  // the minus sign
  // The thousands separators of Russian and French spreadsheets.
  for (const std::string_view grouping : {"\u00A0", "\u202F"}) replace_all(text, grouping, "_");
  const size_t mark = std::min(text.find(decimal_mark), text.size());
  std::string whole = text.substr(0, mark);
  for (const char grouping : {' ', '_', '\'', decimal_mark == '.' ? ',' : '.'}) {
    if (is_grouped(whole, grouping)) std::erase(whole, grouping);
  }
  if (whole.find('_') != whole.npos) return std::string(cell);
  return mark == text.size() ? whole : whole + '.' + text.substr(mark + 1);
}

bool is_numeric(std::string_view cell) {
  return parse_number(cell) || parse_number(plain_spelling(cell, '.')) ||
         parse_number(plain_spelling(cell, ','));
}

/// What spreadsheets and scripts write in place of a number.
bool is_missing_value(std::string_view cell) {
  const std::string word = to_lower(cell);
  return word == "n/a" || word == "na" || word == "#n/a" || word == "null" ||
         (word.starts_with('#') && word.ends_with('!'));
}

/// "1x", "about 1.5", and digits after a no-break space or in their full-width forms.
bool resembles_number(std::string_view cell) {
  const bool full_width = cell >= "\uFF10" && cell < "\uFF1A";
  const std::string_view last_word = cell.substr(cell.rfind(' ') + 1);
  return cell.find_first_of("+-.0123456789") == 0 || cell.starts_with("\u00A0") || full_width ||
         (last_word.find('.') != cell.npos && parse_number(last_word));
}

/// A row as wide as the data that holds a number, or starts like one, is data with a mistake in it.
bool is_heading(const Row& row, size_t data_width) {
  const size_t numbers = std::count_if(row.begin(), row.end(), is_numeric);
  const size_t empty = std::count(row.begin(), row.end(), "");
  if (numbers + empty == row.size() || is_missing_value(row[0])) return false;
  if (row.size() != data_width) return numbers == 0 || row[0].find_first_of("+-.0123456789") != 0;
  return numbers == 0 && (data_width > 1 || !resembles_number(row[0]));
}

[[noreturn]] void fail_on_doubtful_mark(const Source& source, std::string_view cell) {
  source.fail(cell, "'" + printable_line(cell, 40) +
                        "' may mark decimals or thousands; save the file with commas "
                        "between cells, decimal points and no thousands separators");
}

char find_decimal_mark(const Source& source, const std::vector<Row>& rows, char separator) {
  char mark = 0;
  std::string_view doubtful_comma;
  std::string_view doubtful_point;
  bool has_bare_integers = false;
  for (const Row& row : rows) {
    for (const std::string_view cell : row) {
      const char proven = proven_mark(cell);
      if (cell.find_first_of(".,") != cell.npos && !is_numeric(cell)) continue;
      if (proven != 0 && mark != 0 && proven != mark) {
        source.fail(cell, "'" + printable_line(cell, 40) +
                              "' has another decimal mark than the numbers before it");
      }
      if (proven != 0) mark = proven;
      if (doubtful_comma.empty() && cell.find(',') != cell.npos) doubtful_comma = cell;
      if (doubtful_point.empty() && cell.find('.') != cell.npos) doubtful_point = cell;
      has_bare_integers |= cell.find_first_of(".,") == cell.npos;
    }
  }
  if (mark != 0) return mark;
  // Where semicolons are usual, "7;1.250" is how 7 and 1250 are written.
  if (separator == ';' && has_bare_integers && !doubtful_point.empty())
    fail_on_doubtful_mark(source, doubtful_point);
  if (doubtful_comma.empty()) return '.';
  if (separator == ',' || !doubtful_point.empty()) fail_on_doubtful_mark(source, doubtful_comma);
  return ',';
}

void check_width(const Source& source, const Row& row, size_t width) {
  if (row.size() == width) return;
  source.fail(
      row.size() > width ? row[width] : row.back().substr(row.back().size()),
      "this row has " + counted(row.size(), "value") + ", but the first has " + with_commas(width));
}

/// In a single column, CSV writers tell an empty cell from an empty line by its quotes.
void check_no_empty_cell(const Source& source, const std::vector<std::string_view>& lines,
                         std::string_view first_value) {
  for (const std::string_view line : lines) {
    if (line.data() > first_value.data() && trim(line) == R"("")")
      source.fail(line, "this cell is empty");
  }
}

}  // namespace

Array parse_table(const Source& source, Format format, ElementType type) {
  const std::vector<std::string_view> lines = split_lines(source.contents);
  if (lines.empty()) source.fail("the file is empty");
  const char separator = find_separator(source, lines, format);
  std::vector<Row> rows;
  for (const std::string_view line : lines) {
    if (Row row = split_row(line, separator); !row.empty()) rows.push_back(std::move(row));
  }
  rows.erase(rows.begin(), std::find_if_not(rows.begin(), rows.end(), [&](const Row& row) {
               return is_heading(row, rows.back().size());
             }));
  if (rows.empty()) source.fail("the file holds no numbers");

  const size_t width = rows.front().size();
  for (const Row& row : rows) check_width(source, row, width);
  if (width == 1) check_no_empty_cell(source, lines, rows.front().front());
  const char decimal_mark = find_decimal_mark(source, rows, separator);
  const Shape shape{rows.size(), width};
  source.cells_of(shape);
  Array array(type, shape);
  size_t index = 0;
  for (const Row& row : rows) {
    for (const std::string_view cell : row) {
      if (cell.empty()) source.fail(cell, "this cell is empty");
      const bool stored = decimal_mark == '.' && !store_number(cell, array, index);
      if (!stored) {
        const auto problem = store_number(plain_spelling(cell, decimal_mark), array, index);
        if (problem) source.fail(cell, *problem);
      }
      ++index;
    }
  }
  return array;
}

}  // namespace warpgrade::formats
