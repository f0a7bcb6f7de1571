#include "formats/array.h"

#include <charconv>
#include <cstring>
#include <stdexcept>

#include "base/text.h"

namespace warpgrade::formats {
namespace {

size_t count_cells(const Shape& shape) {
  size_t count = 1;
  for (const uint64_t size : shape) {
    if (__builtin_mul_overflow(count, size, &count)) throw std::bad_alloc();
  }
  return count;
}

}  // namespace

std::string describe(const Shape& shape) {
  std::string text;
  for (const uint64_t size : shape) text += (text.empty() ? "" : " x ") + with_commas(size);
  return text;
}

Array::Array(ElementType type, Shape shape)
    : type_(type),
      shape_(std::move(shape)),
      size_(count_cells(shape_)),
      data_(static_cast<char*>(std::calloc(size_ == 0 ? 1 : size_, size_of(type)))) {
  if (!data_) throw std::bad_alloc();
}

Array::Array(ElementType type, Shape shape, std::string_view bytes)
    : Array(type, std::move(shape)) {
  if (bytes.size() != size_ * size_of(type)) {
    throw std::invalid_argument(with_commas(bytes.size()) + " bytes do not make " +
                                describe(shape_) + " values of " + std::string(name_of(type)));
  }
  if (!bytes.empty()) std::memcpy(data_.get(), bytes.data(), bytes.size());
}

Array& Array::operator=(Array other) noexcept {
  type_ = other.type_;
  shape_ = std::move(other.shape_);
  size_ = other.size_;
  data_ = std::move(other.data_);
  return *this;
}

double Array::number(size_t index) const {
  return with_type(type_, [&]<class T>(T) { return static_cast<double>(values<T>()[index]); });
}

std::string Array::text(size_t index) const {
  std::array<char, 32> digits;
  char* end = with_type(type_, [&]<class T>(T) {
    const T value = values<T>()[index];
    if constexpr (std::is_floating_point_v<T>) {
      // Left to itself, to_chars writes 100000 as 1e+05.
      if (const T size = value < 0 ? -value : value; size >= 1e-4 && size < 1e15) {
        return std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed).ptr;
      }
    }
    return std::to_chars(digits.begin(), digits.end(), value).ptr;
  });
  return {digits.data(), end};
}

}  // namespace warpgrade::formats
