#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpgrade::report {

/// A CSV file in which single cells can be replaced while every other byte stays as it was.
class Sheet {
 public:
  /// Finds the delimiter. Text that is not UTF-8 is converted, since platforms import only that.
  /// Throws UsageError, naming `origin` and the line, for a quote that is never closed.
  Sheet(std::string_view bytes, std::string origin);

  const std::string& origin() const { return origin_; }
  char delimiter() const { return delimiter_; }
  size_t rows() const { return rows_.size(); }
  size_t columns(size_t row) const { return rows_[row].size(); }
  size_t line_of(size_t row) const;

  /// Without quotes and surrounding blanks. Empty beyond the end of the row.
  std::string cell(size_t row, size_t column) const;

  /// A short row is padded. At most once for each row.
  void set(size_t row, size_t column, std::string_view value);

  std::string text() const;

 private:
  struct Span {
    size_t begin = 0;
    size_t end = 0;
  };
  struct Replacement {
    size_t end = 0;
    std::string text;
  };
  using Rows = std::vector<std::vector<Span>>;

  size_t end_of_cell(size_t begin, char delimiter) const;
  Rows parse(char delimiter, size_t most_rows) const;

  std::string text_;
  std::string origin_;
  char delimiter_ = ',';
  Rows rows_;
  std::map<size_t, Replacement> replacements_;
};

/// In quotes if it needs them.
std::string csv_field(std::string_view value, char delimiter);

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace warpgrade::report
