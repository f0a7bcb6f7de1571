#pragma once

#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/element_type.h"

namespace warpgrade::formats {

/// {length}, {rows, columns}, or {height, width, channels} for an image.
using Shape = std::vector<uint64_t>;

/// "4,096" or "3 x 4".
std::string describe(const Shape& shape);

/// Numbers in row-major order. An image holds float32 samples from 0 to 1.
class Array {
 public:
  /// An empty vector of float32.
  Array() : Array(ElementType::float32, {0}) {}
  /// Filled with zeros.
  Array(ElementType type, Shape shape);
  /// Copies `bytes`. Throws std::invalid_argument unless they fit the type and shape exactly.
  Array(ElementType type, Shape shape, std::string_view bytes);

  Array(const Array& other) : Array(other.type_, other.shape_, other.bytes()) {}
  Array(Array&&) noexcept = default;
  Array& operator=(Array other) noexcept;

  /// A vector, unless a shape is given.
  template <class T>
  static Array of(const std::vector<T>& values, Shape shape = {}) {
    if (shape.empty()) shape = {values.size()};
    return {element_type_of<T>(),
            std::move(shape),
            {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)}};
  }

  ElementType type() const { return type_; }
  const Shape& shape() const { return shape_; }
  size_t size() const { return size_; }
  std::string_view bytes() const { return {data_.get(), size_ * size_of(type_)}; }
  char* data() { return data_.get(); }

  /// T must be the array's own type.
  template <class T>
  std::span<const T> values() const {
    return {reinterpret_cast<const T*>(data_.get()), size_};
  }
  template <class T>
  std::span<T> values() {
    return {reinterpret_cast<T*>(data_.get()), size_};
  }

  /// Exact for every type but 64-bit integers beyond 2^53.
  double number(size_t index) const;
  /// The shortest text that reads back as the same value.
  std::string text(size_t index) const;

  /// Gives up the storage, which the caller frees with `free`.
  void* release() && { return data_.release(); }

  bool operator==(const Array& other) const {
    return type_ == other.type_ && shape_ == other.shape_ && bytes() == other.bytes();
  }

 private:
  struct Free {
    void operator()(char* data) const { std::free(data); }
  };

  ElementType type_;
  Shape shape_;
  size_t size_;
  std::unique_ptr<char, Free> data_;
};

}  // namespace warpgrade::formats
