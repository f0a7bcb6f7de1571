#pragma once

#include "backend/execution.h"
#include "model/library_use.h"

namespace warpgrade::backend {

struct DeviceProcess {
  uint64_t instructions = 0;  ///< the budget
  bool budget_is_limit = true;
  int jobs = 1;
  int spoiling = 0;  ///< see vgpu::server::Spoiling
  LibraryPolicy libraries{};
  int devices = 1;
  /// For the device process as a whole. Past it, the fault is ours.
  std::optional<uint64_t> own_memory_bytes;
  fs::path executable;  ///< ours, if empty
};

/// Runs a program that was built for the virtual GPU, with its device process beside it in a
/// sandbox of its own. The command's limits are the student's. All that is known of kernels comes
/// from the device. Throws GraderFailure if that fails in any way.
Execution execute_with_device(sandbox::Command program, const DeviceProcess& device);

}  // namespace warpgrade::backend
