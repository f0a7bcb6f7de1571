#pragma once

// Bytes that have reached the host from memory that nothing had set, or that a kernel made from
// such memory. Their arrival is harmless, and their use is not. The program watches those in its
// own arrays, and the device those in shared memory.

#include <optional>
#include <vector>

#include "model/finding.h"
#include "vgpu/protocol/range.h"

namespace warpgrade::vgpu::protocol {

struct UnsetBytes {
  std::vector<Range> runs;  ///< the host's addresses, in order
  BufferDescription source;
  Place place;                   ///< of the copy or the launch
  std::optional<Finding> blame;  ///< if a kernel made them

  /// Null if no run overlaps the range.
  const Range* first_run_in(Range range) const;
  /// For host code that reads a number. Nothing if that is set, or may be part padding.
  std::optional<Finding> on_read(Range number, const Place& read_at) const;
  /// For an answer that holds some.
  Finding on_hand_in(Range answer, const Place& handed_in_at) const;

  void fields(auto& io) { io(runs, source, place, blame); }
};

/// A read of more is a copy of many cells, of which the unset ones may never be used.
inline constexpr uint64_t kWidestNumber = 8;
/// How many accesses to one arrival's groups are looked at. Each costs a sanitizer report.
inline constexpr int kLooksAtUnsetBytes = 16;

/// Fills new managed and pinned memory. Few programs make it: it is a huge int, no float, and
/// starts with a byte that no text has.
inline constexpr uint32_t kFreshMark = 0x7fa7c3f7;
inline constexpr size_t kMostMarkedBuffers = 16;

}  // namespace warpgrade::vgpu::protocol
