#pragma once

// What AddressSanitizer knows of the host's memory. Without it, all memory looks valid.

#include <cstdint>
#include <optional>

#include "model/finding.h"

namespace warpgrade::vgpu::host {

inline uint64_t address_of(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

/// The addresses [begin, end).
struct Range {
  uint64_t begin = 0;
  uint64_t end = 0;

  uint64_t size() const { return end - begin; }
  bool holds(uint64_t address) const { return address >= begin && address < end; }
  bool overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
  auto operator<=>(const Range&) const = default;
};

/// A heap block or variable of the host.
struct HostObject {
  Range range;
  BufferDescription description;
  bool on_heap = false;
  bool freed = false;
  Place freed_at;
};

/// The object that holds `address`, or that it has strayed from.
std::optional<HostObject> host_object_near(uint64_t address);

/// How many bytes from the start of the range the program may use.
uint64_t valid_host_bytes(Range range);

/// Whether a heap block that began here has been freed, and its memory not used again.
bool is_freed_block(uint64_t address);

bool holds_only_zeros(Range range);

/// How many bytes at the end of the range still hold what malloc filled them with. A short run
/// could be data, and counts as none.
uint64_t unwritten_host_tail(Range range);

/// While a range is poisoned, the program's accesses to it reach the handler in host_faults.cpp.
void poison(Range range);
void unpoison(Range range);

}  // namespace warpgrade::vgpu::host
