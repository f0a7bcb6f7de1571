#pragma once

// Copies and fills of up to three dimensions.

#include <optional>

#include "vgpu/protocol/envelope.h"
#include "vgpu/protocol/unset_bytes.h"

namespace warpgrade::vgpu::protocol {

/// No buffer is larger.
inline constexpr uint64_t kMostTransferBytes = UINT32_MAX;

struct Box {
  uint64_t width = 0;  ///< in bytes
  uint64_t height = 1;
  uint64_t depth = 1;

  bool empty() const { return width == 0 || height == 0 || depth == 0; }
  /// UINT64_MAX if it is more.
  uint64_t volume() const;
  void fields(auto& io) { io(width, height, depth); }
};

/// One side of a transfer.
struct Layout {
  uint64_t start = 0;
  uint64_t pitch = 0;        ///< from one row to the next
  uint64_t slice_pitch = 0;  ///< from one slice to the next
  /// Where the host's array ends, if that is before the box does. Real CUDA cannot see that fault
  /// and carries on, so the copy does too, as far as it safely can.
  uint64_t valid_end = UINT64_MAX;

  /// From the first byte of a box that is not empty to its last.
  Range span(const Box& box) const;
  /// The valid part of a row.
  Range row(const Box& box, uint64_t index) const;
  void fields(auto& io) { io(start, pitch, slice_pitch, valid_end); }
};

struct Copied {
  bool carried_out = false;       ///< not after a kernel's fault
  uint64_t data_bytes = 0;        ///< how much data follows the reply
  std::vector<UnsetBytes> unset;  ///< what arrives in ordinary host memory
  void fields(auto& io) { io(carried_out, data_bytes, unset); }
};

/// The valid rows of ordinary host memory follow the request or the reply, if the other side is a
/// buffer. Between two ordinary arrays, the program does the copying.
struct Copy {
  static constexpr const char* kName = "copy";
  using Reply = Copied;
  Layout to;
  Layout from;
  Box box;
  uint32_t direction = 0;
  std::optional<uint64_t> stream;  ///< none for a call that is not named Async
  std::vector<Range> unset;        ///< what the host has never written of the source, in order
  void fields(auto& io) { io(to, from, box, direction, stream, unset); }
};

struct Fill {
  static constexpr const char* kName = "fill";
  using Reply = Done;
  Layout to;
  Box box;
  uint8_t value = 0;
  std::optional<uint64_t> stream;
  void fields(auto& io) { io(to, box, value, stream); }
};

}  // namespace warpgrade::vgpu::protocol
