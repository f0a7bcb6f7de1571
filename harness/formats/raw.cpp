// A raw file is a size line and then the values. Values are read word by word, so the way that they
// are spread over lines matters only for explaining a wrong count.

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/codecs.h"
#include "formats/number.h"

namespace warpgrade::formats {
namespace {

constexpr size_t kMaxSizes = 3;

/// Includes the Ctrl-Z with which DOS tools end a file.
bool is_blank(char c) { return c <= ' ' && (c == ' ' || (c >= '\t' && c <= '\r') || c == '\x1a'); }

std::string_view skip_blanks(std::string_view text) {
  return {std::find_if_not(text.begin(), text.end(), is_blank), text.end()};
}

/// Empty at the end of the text.
std::string_view take_word(std::string_view& text) {
  text = skip_blanks(text);
  const std::string_view word(text.begin(), std::find_if(text.begin(), text.end(), is_blank));
  text.remove_prefix(word.size());
  return word;
}

uint64_t count_words(std::string_view text) {
  uint64_t count = 0;
  while (!take_word(text).empty()) ++count;
  return count;
}

std::string_view first_line(std::string_view text) {
  text = skip_blanks(text);
  return text.substr(0, text.find_first_of("\r\n"));
}

std::optional<uint64_t> as_size(std::string_view word) {
  const std::optional<double> value = parse_number(word);
  if (!value || *value < 0 || *value > kMaxCells || *value != std::floor(*value))
    return std::nullopt;
  return static_cast<uint64_t>(*value);
}

/// How many words are sizes. Where values share the first line, only the count of words can tell.
size_t count_sizes(const Source& source) {
  const std::string_view line = first_line(source.contents);
  const uint64_t on_line = count_words(line);
  const bool more_lines = !skip_blanks({line.end(), source.contents.end()}).empty();
  if (on_line <= 2 && more_lines) return on_line;

  const uint64_t words = count_words(source.contents);
  std::string_view rest = line;
  double cells = 1;
  for (size_t sizes = 1; sizes <= kMaxSizes; ++sizes) {
    const std::optional<uint64_t> size = as_size(take_word(rest));
    if (!size) break;
    cells *= static_cast<double>(*size);
    if (cells == static_cast<double>(words - sizes)) return sizes;
  }
  if (on_line <= kMaxSizes) return on_line;
  source.fail(line, "the first line must give the count, or the rows and columns, but holds " +
                        with_commas(on_line) + " values");
}

/// Points at the first row of the wrong length, if the file has one row to a line.
void fail_on_ragged_row(const Source& source, std::string_view body, const Shape& shape,
                        const std::string& problem) {
  std::vector<std::string_view> rows = split_lines(body);
  std::erase_if(rows, [](std::string_view row) { return skip_blanks(row).empty(); });
  if (shape.size() != 2 || rows.size() != shape[0]) return;
  for (std::string_view row : rows) {
    const uint64_t count = count_words(row);
    if (count == shape[1]) continue;
    for (uint64_t i = 0; i < std::min(count, shape[1]); ++i) take_word(row);
    source.fail(
        count < shape[1] ? row : skip_blanks(row),
        problem + "; this row has " + with_commas(count) + ", not " + with_commas(shape[1]));
  }
}

[[noreturn]] void fail_on_count(const Source& source, std::string_view body, const Shape& shape) {
  const uint64_t found = count_words(body);
  const uint64_t promised = source.cells_of(shape);
  const std::string problem = "the first line promises " + describe(shape) +
                              " values, but the file holds " + with_commas(found);
  fail_on_ragged_row(source, body, shape, problem);
  for (uint64_t i = 0; i < std::min(found, promised); ++i) take_word(body);
  source.fail(found < promised ? body : skip_blanks(body), problem);
}

template <class T>
void read_values(const Source& source, std::string_view body, Array& array) {
  const char* at = body.data();
  const char* const end = at + body.size();
  const std::span<T> values = array.values<T>();
  for (size_t i = 0; i < values.size(); ++i) {
    while (at != end && is_blank(*at)) ++at;
    if (at == end) fail_on_count(source, body, array.shape());
    const char* after = read_plain_number(at, end, values[i]);
    if (after != nullptr && (after == end || is_blank(*after))) {
      at = after;
      continue;
    }
    after = std::find_if(at, end, is_blank);
    if (const auto problem = store_number({at, after}, array, i))
      source.fail({at, after}, *problem);
    at = after;
  }
  if (!skip_blanks({at, end}).empty()) fail_on_count(source, body, array.shape());
}

}  // namespace

Array parse_raw(const Source& source, ElementType type) {
  std::string_view body = source.contents;
  if (skip_blanks(body).empty()) source.fail("the file is empty");
  Shape shape;
  for (size_t left = count_sizes(source); left > 0; --left) {
    const std::string_view word = take_word(body);
    const std::optional<uint64_t> size = as_size(word);
    if (!size) {
      source.fail(word, "the first line must give the count, or the rows and columns, but '" +
                            printable_line(word, 40) + "' is not a size" + unseen_cause(word));
    }
    shape.push_back(*size);
  }
  // Checked first, so that a short file cannot ask for a large allocation.
  if (source.cells_of(shape) > body.size()) fail_on_count(source, body, shape);
  Array array(type, shape);
  with_type(type, [&]<class T>(T) { read_values<T>(source, body, array); });
  return array;
}

std::string serialize_rows(const Array& array, char separator) {
  const size_t row_length = array.shape().size() < 2 ? 1 : array.shape().back();
  std::string text;
  for (size_t i = 0; i < array.size(); ++i) {
    const std::string number = array.text(i);
    // "1,5" and "-0,25" could be read as one number with a decimal comma.
    const bool doubtful = separator == ',' && row_length == 2 && !is_integer(array.type()) &&
                          number.find_first_not_of("-0123456789") == number.npos;
    text += doubtful ? number + ".0" : number;
    text += (i + 1) % row_length == 0 ? '\n' : separator;
  }
  return text;
}

std::string serialize_raw(const Array& array) {
  std::string sizes;
  for (const uint64_t size : array.shape())
    sizes += (sizes.empty() ? "" : " ") + std::to_string(size);
  return sizes + '\n' + serialize_rows(array, ' ');
}

}  // namespace warpgrade::formats
