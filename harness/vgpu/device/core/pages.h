#pragma once

#include <cstddef>
#include <utility>

namespace warpgrade::vgpu {

/// Zero-filled memory that costs nothing until touched. It bypasses malloc, which in a student's
/// process belongs to AddressSanitizer and would fill, fence and quarantine it.
class Pages {
 public:
  Pages() = default;
  /// Throws std::bad_alloc.
  explicit Pages(size_t size);
  ~Pages();
  Pages(Pages&& other) noexcept { *this = std::move(other); }
  Pages& operator=(Pages&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    std::swap(size_, other.size_);
    return *this;
  }

  template <class T = std::byte>
  T* data() const {
    return static_cast<T*>(bytes_);
  }
  size_t size() const { return size_; }

 private:
  void* bytes_ = nullptr;
  size_t size_ = 0;
};

}  // namespace warpgrade::vgpu
