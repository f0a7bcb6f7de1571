#include "vgpu/device/core/pages.h"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace warpgrade::vgpu {
namespace {

/// Below this, a mapping of its own wastes more than it saves.
constexpr size_t kSmallestMapping = 1 << 14;

}  // namespace

Pages::Pages(size_t size) : size_(size) {
  if (size < kSmallestMapping) {
    bytes_ = std::calloc(size + 1, 1);
    if (bytes_ == nullptr) throw std::bad_alloc();
    return;
  }
  bytes_ = ::mmap(nullptr, size, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (bytes_ == MAP_FAILED) throw std::bad_alloc();
}

Pages::~Pages() {
  if (size_ < kSmallestMapping) {
    std::free(bytes_);
  } else {
    ::munmap(bytes_, size_);
  }
}

}  // namespace warpgrade::vgpu
