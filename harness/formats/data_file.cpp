#include "formats/data_file.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/text.h"
#include "formats/codecs.h"
#include "formats/input_file.h"

namespace warpgrade::formats {
namespace {

constexpr auto kExtensions = std::to_array<std::pair<std::string_view, Format>>({
    {".raw", Format::raw},
    {".dat", Format::raw},
    {".csv", Format::csv},
    {".tsv", Format::tsv},
    {".txt", Format::text},
    {".text", Format::text},
    {".ppm", Format::image},
    {".pgm", Format::image},
    {".pbm", Format::image},
    {".npy", Format::npy},
});

Format format_by_contents(std::string_view contents) {
  if (contents.starts_with("\x93NUMPY")) return Format::npy;
  return contents.starts_with('P') || contents.starts_with("S6") ? Format::image : Format::raw;
}

Array parse_source(Source source, Format format, std::optional<ElementType> type) {
  if (source.contents.starts_with("version https://git-lfs")) {
    source.fail("this is a Git LFS pointer, not the data; run 'git lfs pull'");
  }
  if (format == Format::text)
    return {ElementType::uint8, {source.contents.size()}, source.contents};
  if (format == Format::image) return parse_image(source);
  if (format == Format::npy) return parse_npy(source, type);

  std::string storage;
  source.contents = decode_text(source.contents, storage);
  const ElementType wanted = type.value_or(ElementType::float64);
  return format == Format::raw ? parse_raw(source, wanted) : parse_table(source, format, wanted);
}

}  // namespace

void Source::fail(std::string_view at, const std::string& message) const {
  size_t line = 1;
  size_t column = 1;
  for (const char* c = contents.data(); c != at.data(); ++c) {
    const bool lone_cr = *c == '\r' && (c + 1 == contents.data() + contents.size() || c[1] != '\n');
    if (*c == '\n' || lone_cr) {
      ++line;
      column = 1;
    } else if ((*c & 0xC0) != 0x80) {
      ++column;
    }
  }
  throw DataError(std::string(name) + ':' + std::to_string(line) + ':' + std::to_string(column) +
                  ": " + message);
}

void Source::fail(const std::string& message) const {
  throw DataError(std::string(name) + ": " + message);
}

uint64_t Source::cells_of(const Shape& shape) const {
  uint64_t cells = 1;
  for (const uint64_t size : shape) {
    cells *= std::min(size, kMaxCells + 1);
    if (size > kMaxCells || cells > kMaxCells) {
      fail(describe(shape) + " values are more than the limit of " + with_commas(kMaxCells));
    }
  }
  return cells;
}

std::optional<Format> format_of(const std::filesystem::path& path) {
  const std::string extension = to_lower(path.extension().string());
  for (const auto& [known, format] : kExtensions) {
    if (known == extension) return format;
  }
  return std::nullopt;
}

Array parse_array(std::string_view contents, Format format, std::string_view name,
                  std::optional<ElementType> type) {
  return parse_source({name, contents, type && !is_integer(*type)}, format, type);
}

Array parse_output(std::string_view contents, Format format, std::string_view name,
                   std::optional<ElementType> type) {
  return parse_source({name, contents}, format, type);
}

Array read_array(const std::filesystem::path& path, std::optional<ElementType> type) {
  const InputFile file(path);
  const Format format = format_of(path).value_or(format_by_contents(file.contents()));
  if (format == Format::npy && format_by_contents(file.contents()) == Format::npy) {
    if (const auto stored = find_npy_values({path.native(), file.contents()}, type)) {
      Array array(stored->type, stored->shape);
      file.copy_tail(stored->offset, array.data());
      return array;
    }
  }
  return parse_array(file.contents(), format, path.native(), type);
}

std::string serialize(const Array& array, Format format) {
  switch (format) {
    case Format::raw:
      return serialize_raw(array);
    case Format::csv:
      return serialize_rows(array, ',');
    case Format::tsv:
      return serialize_rows(array, '\t');
    case Format::image:
      return serialize_image(array);
    case Format::npy:
      return serialize_npy(array);
    case Format::text:
      break;
  }
  return size_of(array.type()) == 1 ? std::string(array.bytes()) : serialize_raw(array);
}

void write_array(const std::filesystem::path& path, const Array& array,
                 std::optional<Format> format) {
  const std::string bytes =
      serialize(array, format.value_or(format_of(path).value_or(Format::raw)));
  FILE* file = std::fopen(path.c_str(), "wbe");
  const bool written =
      file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  const bool closed = file != nullptr && std::fclose(file) == 0;
  if (!written || !closed)
    throw DataError(path.string() + ": cannot write it: " + std::strerror(errno));
}

}  // namespace warpgrade::formats
