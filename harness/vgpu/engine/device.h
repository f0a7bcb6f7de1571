#pragma once

// The virtual GPU as the CUDA runtime API sees it: load PTX, then run kernels to completion.

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/counters.h"
#include "vgpu/engine/finding_log.h"
#include "vgpu/engine/memory.h"

namespace warpgrade::vgpu {

struct KernelInfo {
  std::string symbol;
  std::string name;  ///< as the source has it
  int unit = 0;
  std::vector<uint32_t> parameter_sizes;
  uint32_t static_shared_bytes = 0;
  uint32_t local_bytes = 0;
  uint32_t max_threads = 1024;  ///< lower under __launch_bounds__
};

/// The caller has checked the shape against the device's limits.
struct LaunchRequest {
  const KernelInfo* kernel = nullptr;
  std::array<uint32_t, 3> grid{1, 1, 1};
  std::array<uint32_t, 3> block{1, 1, 1};
  uint32_t dynamic_shared_bytes = 0;
  std::span<void* const> arguments;  ///< one pointer for each parameter
  Place place;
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

struct LaunchResult {
  LaunchStatus status = LaunchStatus::completed;
  uint64_t instructions = 0;
  std::vector<BufferUse> buffers;
  std::string printed;     ///< by printf
  std::string assertions;  ///< failed ones, worded for standard error
};

struct DeviceOptions {
  /// Warp instructions for the whole run, over all launches.
  uint64_t instruction_budget = 2'000'000'000;
};

/// Not thread safe.
class Device {
 public:
  explicit Device(FindingLog& log, DeviceOptions options = {});
  ~Device();

  /// Loads one source file's PTX and returns its unit number. Throws Unsupported.
  int load(std::string_view ptx);

  /// Null if the unit has no such symbol. Call these only after every unit is loaded.
  const KernelInfo* find_kernel(int unit, std::string_view symbol);
  Buffer* find_variable(int unit, std::string_view symbol);

  /// Gives every __device__ and __constant__ variable its first value again.
  void reset_variables();

  LaunchResult launch(const LaunchRequest& request);

  Memory& memory();
  std::vector<KernelProfile> kernel_profiles() const;
  /// See Transfers::input_bytes_read.
  uint64_t input_bytes_read() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace warpgrade::vgpu
