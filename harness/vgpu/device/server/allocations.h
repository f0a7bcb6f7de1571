#pragma once

// The program's buffers, as CUDA calls see them: who allocated each, and how much is in use.

#include <map>
#include <optional>
#include <vector>

#include "vgpu/device/core/memory.h"
#include "vgpu/device/server/shared_pages.h"
#include "vgpu/protocol/memory.h"

namespace warpgrade::vgpu::server {

inline Range range_of(const Buffer& buffer) {
  return {buffer.address, buffer.address + buffer.size};
}
inline std::byte* bytes_at(const Buffer& buffer, uint64_t address) {
  return buffer.bytes + (address - buffer.address);
}
inline uint8_t* state_at(const Buffer& buffer, uint64_t address) {
  return buffer.state + (address - buffer.address);
}

/// The first `most` runs of a range's bytes whose ByteState, under `mask`, is `value`.
std::vector<Range> runs_in_state(const Buffer& buffer, Range range, uint8_t mask, uint8_t value,
                                 size_t most);

/// Throws the Refusal for a range that is freed or leaves its buffer. `role` is as in "source".
void require_live_range(const Buffer& buffer, Range range, const std::string& role, bool written);

struct HostAllocation {
  protocol::HostMemory kind = protocol::HostMemory::pinned;
  uint32_t flags = 0;

  bool owned() const { return kind != protocol::HostMemory::registered; }
};

class Allocations {
 public:
  Allocations(Memory& memory, SharedPages& pages);

  /// The buffer, live or freed, that holds this address, if any.
  Buffer* any_at(uint64_t address) const;
  Buffer* live_at(uint64_t address) const;
  /// Null unless the program allocated or registered a live buffer that starts here.
  const HostAllocation* on_host(uint64_t address) const;
  /// Those that cudaDeviceReset frees, on every device.
  std::vector<Buffer*> live() const;

  /// Makes a buffer of shared pages. Null if it would overlap another.
  Buffer* open(BufferKind kind, Range range, const Place& place);
  void note_device(const Buffer& buffer, uint32_t device);
  /// The device that was asked for a live buffer. None for a variable.
  std::optional<uint32_t> device_of(const Buffer& buffer) const;
  void note_on_host(const Buffer& buffer, HostAllocation allocation);
  /// An owned buffer stays listed, so that a later use can be named: its address is never reused.
  void release(Buffer& buffer, const Place& place);

  /// Counts more bytes of a buffer as filled, and returns the sum over all live buffers.
  uint64_t fill(const Buffer& buffer, uint64_t bytes);
  uint64_t bytes_in_use() const { return memory_.bytes_in_use() - freed_on_host_; }
  uint64_t free_bytes(uint32_t device) const;

 private:
  Memory& memory_;
  SharedPages& pages_;
  std::map<uint64_t, HostAllocation> on_host_;  ///< by address
  std::map<uint64_t, uint64_t> filled_;         ///< likewise
  std::map<uint64_t, uint32_t> devices_;        ///< likewise
  std::map<uint32_t, uint64_t> allocated_on_;   ///< bytes, by device
  uint64_t all_filled_ = 0;
  uint64_t freed_on_host_ = 0;
};

}  // namespace warpgrade::vgpu::server
