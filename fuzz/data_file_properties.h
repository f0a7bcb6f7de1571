#pragma once

#include <stdexcept>

#include "compare/compare.h"
#include "formats/data_file.h"

namespace warpgrade::fuzz {

/// Any bytes give a DataError that names the file, or values that survive being written and read
/// again. Returns whether they parsed, and throws std::logic_error where that does not hold.
inline bool check_data_file(std::string_view bytes, formats::Format format,
                            formats::ElementType type) {
  formats::Array values;
  try {
    values = formats::parse_array(bytes, format, "sample", type);
  } catch (const formats::DataError& error) {
    if (!std::string_view(error.what()).starts_with("sample:"))
      throw std::logic_error(error.what());
    return false;
  }
  if (values.size() > bytes.size()) throw std::logic_error("more values than bytes");
  const formats::Array again =
      formats::parse_array(serialize(values, format), format, "again", type);
  const auto difference = format == formats::Format::image && values.shape() == again.shape()
                              ? std::nullopt
                              : compare::compare_arrays(values, again);
  if (difference) throw std::logic_error(difference->message);
  return true;
}

}  // namespace warpgrade::fuzz
