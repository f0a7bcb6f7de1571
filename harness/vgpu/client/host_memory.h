#pragma once

// What AddressSanitizer knows of the host's memory. Without it, all memory looks valid.

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/finding.h"
#include "vgpu/protocol/range.h"

namespace warpgrade::vgpu::host {

/// Set once the library has to hear of each free(), which it otherwise takes no lock for.
inline std::atomic<bool> watches_heap_blocks = false;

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

bool holds_only_zeros(Range range);

/// Gives a new heap block a mark in each word, in place of the sanitizer's one repeated byte, which
/// could be an image's grey.
void mark_as_unwritten(void* block, size_t size);
/// Adds the runs of a range that still hold that mark, up to some thousands.
void add_unwritten_runs(Range range, std::vector<Range>& runs);

/// While a range is poisoned, the program's accesses to it reach the handler in host_faults.cpp.
void poison(Range range);
void unpoison(Range range);

}  // namespace warpgrade::vgpu::host
