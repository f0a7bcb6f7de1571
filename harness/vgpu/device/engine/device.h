#pragma once

// The virtual GPU as the CUDA runtime API sees it: load PTX, then run kernels to completion.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "model/counters.h"
#include "vgpu/device/core/finding_log.h"
#include "vgpu/device/core/launch.h"
#include "vgpu/device/core/memory.h"

namespace warpgrade::vgpu {

struct DeviceOptions {
  /// Warp instructions for the whole run, over all launches.
  uint64_t instruction_budget = 2'000'000'000;
  /// Whether the budget is a limit that a lab sets its students, so that passing it is a timeout.
  /// Otherwise it is only what we can afford, and a program that needs more is too large to grade.
  /// A launch that repeats an earlier one then counts for less.
  bool budget_is_limit = true;
  /// The most cores that one launch may use. Nothing but its time depends on this.
  int jobs = 1;
  /// Called, if set, when a launch is given up for its size.
  std::function<void()> on_too_large;
  /// Called, if set, every so often during a long launch, and with no kernel when that ends.
  std::function<void(std::string_view kernel, uint64_t finished_blocks, uint64_t blocks)>
      on_progress;
};

/// Not thread safe.
class Device {
 public:
  explicit Device(FindingLog& log, const DeviceOptions& options = {});
  ~Device();

  /// Loads one source file's PTX and returns its unit number. It is linked only with the units of
  /// the same image, so each GPU can have variables of its own. Throws Unsupported.
  int load(std::string_view ptx, int image = 0);

  /// Null if the unit has no such symbol. Call these only after every unit is loaded.
  /// Throws Unsupported.
  const KernelInfo* find_kernel(int unit, std::string_view symbol);
  Buffer* find_variable(int unit, std::string_view symbol);

  /// Gives every __device__ and __constant__ variable of an image its first value again.
  void reset_variables(int image = 0);

  LaunchResult launch(const LaunchRequest& request);

  /// The error to log if the host uses these bytes, where a kernel made any of them from an unset
  /// value. It names the line at which that value was read. Never-written bytes give nothing.
  std::optional<Finding> blame_unset(const Buffer& buffer, uint64_t offset, uint64_t size) const;

  Memory& memory();
  std::vector<KernelProfile> kernel_profiles() const;
  /// How many launches ran on several cores.
  uint64_t shared_launches() const;
  /// See Transfers::input_bytes_read.
  uint64_t input_bytes_read() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace warpgrade::vgpu
