#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "model/counters.h"
#include "vgpu/device/core/memory.h"

namespace warpgrade::vgpu {

struct KernelInfo {
  std::string symbol;
  std::string name;  ///< as the source has it
  int unit = 0;
  std::vector<uint32_t> parameter_sizes;
  uint32_t static_shared_bytes = 0;
  uint32_t local_bytes = 0;
  uint32_t max_threads = 1024;      ///< lower under __launch_bounds__
  std::set<std::string> libraries;  ///< those that it calls or belongs to, by their names in a lab
};

/// The caller has checked the shape against the device's limits.
struct LaunchRequest {
  const KernelInfo* kernel = nullptr;
  std::array<uint32_t, 3> grid{1, 1, 1};
  std::array<uint32_t, 3> block{1, 1, 1};
  uint32_t dynamic_shared_bytes = 0;
  std::span<void* const> arguments;  ///< one pointer for each parameter
  Place place;
  uint64_t stack_limit = 1 << 10;  ///< cudaLimitStackSize
  uint64_t heap_limit = 8 << 20;   ///< cudaLimitMallocHeapSize
  /// Called, if set, while the kernel does nothing but poll. It may allocate and fill buffers, and
  /// returns false once nothing outside the kernel can change memory any more.
  std::function<bool()> wait_for_host;
};

/// Every status but `completed` comes with a finding in the log.
enum class LaunchStatus {
  completed,
  illegal_address,
  misaligned_address,
  assertion_failed,
  trapped,
  stack_overflow,
  deadlock,
  out_of_budget,
  unsupported,
};

/// The span of offsets, [begin, end), from the first byte touched to the last.
struct Extent {
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;

  bool empty() const { return begin >= end; }
};

struct BufferUse {
  Buffer* buffer = nullptr;
  Extent read;
  Extent written;  ///< by plain stores
  Extent updated;  ///< by atomics
};

/// A launch that a thread made. Nothing in it has been checked.
struct ChildLaunch {
  /// As in __wg_child.
  struct Shape {
    std::array<uint32_t, 3> grid;
    std::array<uint32_t, 3> block;
    uint64_t shared_bytes;
    uint64_t stream;
  };

  std::string symbol;
  Shape shape;
  std::string arguments;  ///< end to end
  Place place;
};

struct LaunchResult {
  LaunchStatus status = LaunchStatus::completed;
  uint64_t instructions = 0;
  KernelProfile figures;  ///< of this launch alone, with no lines
  std::vector<BufferUse> buffers;
  std::vector<ChildLaunch> children;
  std::string printed;     ///< by printf
  std::string assertions;  ///< failed ones, worded for standard error
};

}  // namespace warpgrade::vgpu
