// Every input is tried as every format, so plain data files serve as seeds.

#include "base/text.h"
#include "data_file_properties.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace warpgrade;
  using formats::Format;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const auto type = static_cast<formats::ElementType>(size % formats::kElementTypeNames.size());
  for (const Format format : {Format::raw, Format::csv, Format::tsv, Format::image, Format::npy}) {
    fuzz::check_data_file(bytes, format, type);
  }
  if (!is_utf8(to_utf8(bytes)) || !is_utf8(printable(bytes)))
    throw std::logic_error("invalid UTF-8");
  if (compare::compare_text(bytes, bytes) || compare::compare_unordered_lines(bytes, bytes)) {
    throw std::logic_error("a text differs from itself");
  }
  return 0;
}
