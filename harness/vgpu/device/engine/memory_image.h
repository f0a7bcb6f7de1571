#pragma once

#include <span>
#include <vector>

#include "vgpu/device/core/launch.h"

namespace warpgrade::vgpu {

/// A stretch of one buffer. It names the buffer by address, since the buffer may be freed.
struct Stretch {
  uint64_t address = 0;
  uint64_t buffer_size = 0;
  BufferKind kind = BufferKind::device;
  uint64_t begin = 0;
  uint64_t end = 0;

  bool operator==(const Stretch&) const = default;
  /// Null once it is freed.
  Buffer* buffer_in(const Memory& memory) const;
};

/// For each buffer, from the first byte that was touched to the last.
std::vector<Stretch> stretches_of(const std::vector<BufferUse>& uses);
uint64_t size_of(const std::vector<Stretch>& stretches);

/// A copy of stretches of memory: their bytes, and the state of each. Every buffer must be live.
class MemoryImage {
 public:
  MemoryImage() = default;
  MemoryImage(const Memory& memory, const std::vector<Stretch>& stretches);

  bool is_in(const Memory& memory) const;
  /// An image of only what is different now.
  MemoryImage changes_in(const Memory& memory) const;
  void put_into(Memory& memory) const;

  bool has_bytes_of_host() const;
  uint64_t bytes_kept() const;

 private:
  struct Layer {
    Stretch stretch;
    bool is_state = false;
    std::vector<uint8_t> values;  ///< only one if they are all alike, as states mostly are

    std::span<uint8_t> place_in(const Memory& memory) const;
    bool is_in(const Memory& memory) const;
  };

  void add(const Memory& memory, const Stretch& stretch, bool is_state);

  std::vector<Layer> layers_;
};

}  // namespace warpgrade::vgpu
