// NumPy's array files: a magic string, a version, a Python dictionary, then the values.

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "base/text.h"
#include "formats/codecs.h"
#include "formats/number.h"

namespace warpgrade::formats {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr size_t kMaxDimensions = 32;

/// In the order of ElementType.
constexpr auto kNpyCodes =
    std::to_array<std::string_view>({"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"});

struct NpyHeader {
  StoredValues values;
  bool big_endian = false;
  bool column_major = false;
};

/// What follows "'key':" in the dictionary.
std::string_view npy_entry(const Source& source, std::string_view dictionary,
                           std::string_view key) {
  const size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == dictionary.npos) source.fail("the npy header has no '" + std::string(key) + "'");
  return trim(dictionary.substr(colon + 1));
}

Shape npy_shape(const Source& source, std::string_view tuple) {
  const size_t close = tuple.find(')');
  if (!tuple.starts_with('(') || close == tuple.npos) source.fail("the npy shape is not a tuple");
  Shape shape;
  for (std::string_view size : split(tuple.substr(1, close - 1), ',')) {
    size = trim(size);
    if (size.empty()) continue;
    const auto parsed =
        std::from_chars(size.data(), size.data() + size.size(), shape.emplace_back());
    if (parsed.ec != std::errc{} || shape.size() > kMaxDimensions) {
      source.fail("the npy shape is malformed");
    }
  }
  return shape.empty() ? Shape{1} : shape;
}

ElementType npy_type(const Source& source, std::string_view descriptor) {
  const std::string_view code = descriptor.size() < 5 ? "" : descriptor.substr(2, 2);
  const auto known = std::find(kNpyCodes.begin(), kNpyCodes.end(), code == "b1" ? "u1" : code);
  if (known == kNpyCodes.end() || descriptor[4] != descriptor[0]) {
    source.fail("the npy type " + printable_line(descriptor.substr(0, descriptor.find(',')), 20) +
                " is not supported; use integers, float32 or float64");
  }
  return static_cast<ElementType>(known - kNpyCodes.begin());
}

NpyHeader parse_npy_header(const Source& source) {
  const std::string_view bytes = source.contents;
  if (!bytes.starts_with(kNpyMagic) || bytes.size() < 12) source.fail("this is not an npy file");
  if (bytes[6] < 1 || bytes[6] > 3) source.fail("only npy versions 1 to 3 are supported");
  const size_t start = bytes[6] == 1 ? 10 : 12;
  uint32_t length = 0;
  std::memcpy(&length, &bytes[8], start - 8);
  if (length > bytes.size() - start) source.fail("the npy header is cut short");
  const std::string_view dictionary = bytes.substr(start, length);

  const std::string_view descriptor = npy_entry(source, dictionary, "descr");
  const StoredValues values{npy_type(source, descriptor),
                            npy_shape(source, npy_entry(source, dictionary, "shape")),
                            start + length};
  const uint64_t needed = source.cells_of(values.shape) * size_of(values.type);
  if (bytes.size() - values.offset != needed) {
    source.fail(describe(values.shape) + " values need " + with_commas(needed) +
                " bytes, but the file holds " + with_commas(bytes.size() - values.offset));
  }
  return {values, descriptor[1] == '>',
          npy_entry(source, dictionary, "fortran_order").starts_with("True")};
}

size_t column_major_index(size_t index, const Shape& shape) {
  size_t stored = 0;
  for (auto size = shape.rbegin(); size != shape.rend(); ++size) {
    stored = stored * *size + index % *size;
    index /= *size;
  }
  return stored;
}

long double stored_value(const char* bytes, const NpyHeader& header) {
  return with_type(header.values.type, [&]<class T>(T) {
    std::array<char, sizeof(T)> copy;
    std::memcpy(copy.data(), bytes, sizeof(T));
    if (header.big_endian) std::reverse(copy.begin(), copy.end());
    return static_cast<long double>(std::bit_cast<T>(copy));
  });
}

}  // namespace

std::optional<StoredValues> find_npy_values(const Source& source, std::optional<ElementType> type) {
  NpyHeader header = parse_npy_header(source);
  const ElementType stored = header.values.type;
  const ElementType wanted = type.value_or(stored);
  const auto is_word = [](ElementType t) { return is_integer(t) && size_of(t) == 4; };
  const bool same_bits = wanted == stored || (is_word(wanted) && is_word(stored));
  if (!same_bits || header.big_endian || header.column_major) return std::nullopt;
  header.values.type = wanted;
  return header.values;
}

Array parse_npy(const Source& source, std::optional<ElementType> type) {
  if (const auto plain = find_npy_values(source, type)) {
    return {plain->type, plain->shape, source.contents.substr(plain->offset)};
  }
  const NpyHeader header = parse_npy_header(source);
  const StoredValues& stored = header.values;
  Array array(type.value_or(stored.type), stored.shape);
  for (size_t i = 0; i < array.size(); ++i) {
    const size_t from = header.column_major ? column_major_index(i, stored.shape) : i;
    const char* bytes = &source.contents[stored.offset + from * size_of(stored.type)];
    if (const auto problem = store_number(stored_value(bytes, header), array, i)) {
      source.fail("the value at index " + std::to_string(i) + ' ' + *problem);
    }
  }
  return array;
}

std::string serialize_npy(const Array& array) {
  constexpr size_t kPrefixBytes = 10;
  constexpr size_t kAlignment = 64;
  std::string dictionary = size_of(array.type()) == 1 ? "{'descr': '|" : "{'descr': '<";
  dictionary += kNpyCodes[static_cast<size_t>(array.type())];
  dictionary += "', 'fortran_order': False, 'shape': (";
  for (const uint64_t size : array.shape()) dictionary += std::to_string(size) + ',';
  dictionary += "), }";
  dictionary.append(kAlignment - 1 - (kPrefixBytes + dictionary.size()) % kAlignment, ' ');
  dictionary += '\n';
  std::string bytes(kNpyMagic);
  bytes += {1, 0, static_cast<char>(dictionary.size()), static_cast<char>(dictionary.size() >> 8)};
  bytes += dictionary;
  bytes += array.bytes();
  return bytes;
}

}  // namespace warpgrade::formats
