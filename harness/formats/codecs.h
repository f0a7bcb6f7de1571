#pragma once

// The readers and writers behind data_file.h.

#include "formats/data_file.h"

namespace warpgrade::formats {

/// A file's contents, for a parser that has to say where something is wrong.
struct Source {
  std::string_view name;
  std::string_view contents;
  bool may_have_decimal_commas = false;  ///< a person saved it, and it may hold fractions

  /// Throws DataError with the line and column where `at`, a part of `contents`, starts.
  [[noreturn]] void fail(std::string_view at, const std::string& message) const;
  [[noreturn]] void fail(const std::string& message) const;

  /// The number of cells. Fails past kMaxCells.
  uint64_t cells_of(const Shape& shape) const;
};

Array parse_raw(const Source& source, ElementType type);
Array parse_table(const Source& source, Format format, ElementType type);
Array parse_image(const Source& source);
Array parse_npy(const Source& source, std::optional<ElementType> type);

/// Where an npy file's values are, if they are stored just as an Array of `type` holds them.
struct StoredValues {
  ElementType type;
  Shape shape;
  size_t offset;
};
std::optional<StoredValues> find_npy_values(const Source& source, std::optional<ElementType> type);

/// One line for each row, or for each value of a vector.
std::string serialize_rows(const Array& array, char separator);
std::string serialize_raw(const Array& array);
std::string serialize_image(const Array& array);
std::string serialize_npy(const Array& array);

}  // namespace warpgrade::formats
