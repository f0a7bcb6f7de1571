#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpgrade::gradebook {

/// A CSV file, read with one separator.
class Sheet {
 public:
  /// One for each separator that spreadsheets use. The true one is that in which the caller finds
  /// its titles: counting cells goes wrong where they hold code or prose. Throws UsageError, naming
  /// `origin`, unless the bytes are text.
  static std::vector<Sheet> readings(std::string_view bytes, const std::string& origin);

  const std::string& origin() const { return origin_; }
  size_t rows() const { return rows_.size(); }
  size_t columns(size_t row) const { return rows_[row].cells.size(); }
  int line_of(size_t row) const { return rows_[row].line; }

  /// "FILE:LINE".
  std::string place_of(size_t row) const;

  /// As it was written. Empty beyond the end of the row.
  std::string text(size_t row, size_t column) const;
  /// For comparing: in Unicode's plainest form, and without blanks around it.
  std::string cell(size_t row, size_t column) const;

  /// What shows that cells below the header have slipped, with its place. Empty if nothing does.
  std::string damage_below(size_t header) const;

 private:
  struct Record {
    int line = 1;
    std::vector<std::string> cells;
  };

  Sheet(std::string_view text, char separator, std::string origin);

  std::string origin_;
  std::vector<Record> rows_;
  bool closed_ = true;
};

}  // namespace warpgrade::gradebook
