#pragma once

// Reads and writes the data files of labs. The manual gives the formats and their limits.
// Needs only the standard library: the wb library contains this module.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "formats/array.h"

namespace warpgrade::formats {

/// The most values in a file: wb programs count them in an int.
inline constexpr uint64_t kMaxCells = INT32_MAX;

enum class Format {
  raw,    ///< .raw, .dat: a line with the sizes, then the numbers as text
  csv,    ///< .csv
  tsv,    ///< .tsv
  text,   ///< .txt, .text: the bytes themselves, as uint8
  image,  ///< .ppm, .pgm, .pbm: P5, P6 or S6
  npy,    ///< .npy
};

/// A file cannot be read or is malformed. The message starts "FILE:LINE:COLUMN: " where a place is
/// known, and "FILE: " otherwise.
class DataError : public UsageError {
  using UsageError::UsageError;
};

/// By the extension, in any case.
std::optional<Format> format_of(const std::filesystem::path& path);

/// Numbers are converted to `type`, and one that does not fit is an error. A 32-bit integer type
/// takes both signed and unsigned values, as C programs expect. With no type, raw and CSV files
/// give float64 and npy files their own. Images always give float32, and text always uint8.
/// `name` is for messages. Throws DataError.
Array parse_array(std::string_view contents, Format format, std::string_view name,
                  std::optional<ElementType> type = {});

/// `parse_array` for what a program wrote, where "1,5" is always two numbers.
Array parse_output(std::string_view contents, Format format, std::string_view name,
                   std::optional<ElementType> type = {});

/// `parse_array` on a file, by its extension or, where that is unknown, by its first bytes.
Array read_array(const std::filesystem::path& path, std::optional<ElementType> type = {});

/// A file's contents. Numbers read back exactly; image samples round to the nearest of 256 levels.
std::string serialize(const Array& array, Format format);

/// `serialize` into a file: in `format`, else by its extension, else as raw. Throws DataError.
void write_array(const std::filesystem::path& path, const Array& array,
                 std::optional<Format> format = {});

}  // namespace warpgrade::formats
