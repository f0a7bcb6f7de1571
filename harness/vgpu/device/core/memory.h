#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "model/finding.h"
#include "vgpu/device/core/pages.h"

namespace warpgrade::vgpu {

/// Device buffers get addresses in this range, which nothing maps: host code that follows one
/// faults, as it does with a real GPU.
inline constexpr uint64_t kDeviceRangeBegin = 0x2000'0000'0000;
inline constexpr uint64_t kDeviceRangeEnd = 0x4000'0000'0000;

constexpr bool is_device_address(uint64_t address) {
  return address >= kDeviceRangeBegin && address < kDeviceRangeEnd;
}

/// Shared arrays and device buffers have room up to a multiple of this, a GPU's widest access.
inline constexpr uint32_t kPaddingBytes = 16;

enum class BufferKind {
  device,    ///< cudaMalloc and its relatives
  variable,  ///< __device__
  constant,  ///< __constant__
  heap,      ///< malloc or new in a kernel
  managed,   ///< host memory that kernels may use
  pinned,    ///< likewise
};

/// The history of one byte of a buffer. Kernels keep it up to date; so must copies and memsets.
enum ByteState : uint8_t {
  kByteSet = 1,
  kByteFromHost = 2,  ///< cleared when a kernel overwrites the byte
  kByteKernelWritten = 4,
  kByteInputRead = 8,  ///< a kernel has read it since it came from the host
};

/// What the latest copy or memset into a buffer covered.
struct LatestFill {
  Place place;
  uint64_t end = 0;  ///< an offset
  /// If it had several rows, from the start: the bytes of each, and from one to the next.
  uint64_t width = 0;
  uint64_t pitch = 0;
};

/// Memory that kernels may use.
struct Buffer {
  BufferKind kind = BufferKind::device;
  uint64_t address = 0;  ///< as the program sees it
  uint64_t size = 0;
  std::byte* bytes = nullptr;  ///< the contents; null once freed
  uint8_t* state = nullptr;    ///< a ByteState for each byte; null once freed
  std::string name;            ///< of a variable
  Place allocated_at;
  Place freed_at;
  uint64_t pitch = 0;  ///< from cudaMallocPitch and its relatives
  LatestFill filled;
  Pages storage;  ///< owns `state`, and `bytes` unless they are the host's

  bool freed() const { return bytes == nullptr; }
  bool holds(uint64_t first, uint64_t count) const {
    return first >= address && first - address <= size && count <= size - (first - address);
  }
  /// Drops the contents, and keeps what is needed to name a later use.
  void mark_freed(Place where);
  BufferDescription describe() const;
};

inline bool is_on_host(const Buffer& buffer) {
  return buffer.kind == BufferKind::pinned || buffer.kind == BufferKind::managed;
}

/// Every buffer of the run. A freed device buffer stays listed, so that later use can be named.
class Memory {
 public:
  /// A buffer at a device address, zero-filled but unset. Null if the machine has no room,
  /// or from 4 GiB up.
  Buffer* allocate(BufferKind kind, uint64_t size, Place where);

  /// Opens host memory, which we see at `bytes`, to kernels. Host writes cannot be seen, so all of
  /// it counts as set and as coming from the host.
  Buffer* adopt(BufferKind kind, uint64_t address, std::byte* bytes, uint64_t size, Place where);

  /// An adopted buffer is forgotten, which ends the life of `buffer`.
  void release(Buffer& buffer, Place where);

  /// The buffer, live or freed, that holds `address`, or that a device address has strayed from.
  /// Null for any other host address.
  Buffer* nearest(uint64_t address) const;

  /// Whether an address is in one of the host's own objects, and so has strayed from no buffer.
  std::function<bool(uint64_t address, const Buffer& nearest)> is_hosts_own;

  /// By address, freed ones included.
  const std::map<uint64_t, std::unique_ptr<Buffer>>& buffers() const { return buffers_; }
  uint64_t bytes_in_use() const { return bytes_in_use_; }
  uint64_t heap_bytes_in_use() const { return heap_bytes_in_use_; }

  /// The first malloc in a kernel that found no room.
  Place heap_ran_out_at;

 private:
  Buffer* insert(Buffer buffer);
  uint64_t reserve_addresses(uint64_t size);

  std::map<uint64_t, std::unique_ptr<Buffer>> buffers_;
  uint64_t next_address_ = kDeviceRangeBegin;
  uint64_t allocations_ = 0;
  uint64_t bytes_in_use_ = 0;
  uint64_t heap_bytes_in_use_ = 0;
};

}  // namespace warpgrade::vgpu
