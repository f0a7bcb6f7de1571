#pragma once

#include <set>

#include "vgpu/device/check/reporter.h"

namespace warpgrade::vgpu {

/// Finds kernels that need more constant memory, registers or stack than a GPU gives them.
///
/// Only NVIDIA's assembler knows how many registers and how much stack a kernel takes. So those two
/// are estimated from below, and give warnings.
class LimitChecker {
 public:
  explicit LimitChecker(Reporter& reporter) : reporter_(reporter) {}

  void on_block_start(const Context& context);
  void on_call(const Context& context, Mask lanes);

 private:
  void check_constant_memory(const Context& context);
  void check_registers(const Context& context);

  Reporter& reporter_;
  std::pair<const Kernel*, size_t> latest_{};
  std::set<std::pair<const Kernel*, size_t>> checked_;  ///< with the warps of a block
  std::vector<uint64_t> stack_in_use_;                  ///< by frame
};

}  // namespace warpgrade::vgpu
