#pragma once

// Copies and fills of up to three dimensions, with their checks and bookkeeping.

#include "vgpu/client/runtime.h"

namespace warpgrade::vgpu::host {

/// One side of a transfer.
struct Layout {
  const void* start = nullptr;
  uint64_t pitch = 0;        ///< from one row to the next
  uint64_t slice_pitch = 0;  ///< from one slice to the next
};

struct TransferCall {
  const char* name = nullptr;
  cudaExtent extent{};  ///< the width is in bytes
  /// None for a call that is not named Async.
  std::optional<cudaStream_t> stream;
};

/// These throw a Refusal.
void copy_memory(Runtime& state, const TransferCall& call, Layout to, Layout from,
                 cudaMemcpyKind kind);
void fill_memory(Runtime& state, const TransferCall& call, Layout to, int value);

}  // namespace warpgrade::vgpu::host
