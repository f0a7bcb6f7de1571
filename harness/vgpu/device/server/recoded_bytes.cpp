#include "vgpu/device/server/recoded_bytes.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

#include "model/recoding.h"

namespace warpgrade::vgpu::server {
namespace {

using Bytes = std::span<const std::byte>;

template <class T>
double number_at(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return static_cast<double>(value);
}

struct CellType {
  size_t size;
  double (*number)(const std::byte*);
  bool is_integer;

  /// A few roundings, and so less than any step of a simulation that a lab could check.
  model::Slack slack() const { return {.of_cell = is_integer || size == 8 ? 1e-13 : 1e-6}; }
};

template <class T>
constexpr CellType kCellType{sizeof(T), number_at<T>, std::is_integral_v<T>};
constexpr std::array kCellTypes{kCellType<int32_t>,  kCellType<float>,   kCellType<uint8_t>,
                                kCellType<uint16_t>, kCellType<int64_t>, kCellType<double>};

auto numbers_in(Bytes bytes, const CellType& type) {
  return [bytes, type](size_t i) { return type.number(&bytes[i * type.size]); };
}

auto words_in(Bytes bytes, size_t size) {
  return [bytes, size](size_t i) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes[i * size], size);
    return word;
  };
}

bool is_telling(Bytes bytes, const CellType& type) {
  constexpr size_t kVariedValues = 8;
  const size_t cells = bytes.size() / type.size;
  std::set<uint64_t> values;
  for (size_t i = 0; i < cells && values.size() < kVariedValues; ++i)
    values.insert(words_in(bytes, type.size)(i));
  const auto index = [](size_t i) { return static_cast<double>(i); };
  return values.size() == kVariedValues &&
         !model::is_linear_in(cells, numbers_in(bytes, type), index, {.of_spread = 1e-3});
}

bool follows_as(const CellType& to, Bytes written, const CellType& from, Bytes supplied) {
  const size_t cells = written.size() / to.size;
  if (cells < 16 || cells * to.size != written.size() || cells * from.size != supplied.size())
    return false;
  const auto is_linear = [&](const auto& source) {
    return model::is_linear_in(cells, numbers_in(written, to), source, to.slack());
  };
  const auto is_keyed = [&](const auto& source) {
    return model::is_keyed_from(cells, words_in(written, to.size), source,
                                UINT64_MAX >> (64 - 8 * to.size));
  };
  return (model::holds_either_way(cells, numbers_in(supplied, from), is_linear) ||
          (to.is_integer && from.is_integer && to.size == from.size &&
           model::holds_either_way(cells, words_in(supplied, from.size), is_keyed))) &&
         is_telling(written, to);
}

}  // namespace

bool is_recoding(Bytes written, Bytes supplied) {
  return std::ranges::any_of(kCellTypes, [&](const CellType& to) {
    return std::ranges::any_of(
        kCellTypes, [&](const CellType& from) { return follows_as(to, written, from, supplied); });
  });
}

}  // namespace warpgrade::vgpu::server
