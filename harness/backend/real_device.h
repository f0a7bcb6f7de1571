#pragma once

// What the back ends that run on a driver have in common.

#include "backend/backend.h"

namespace warpgrade::backend {

/// With `on_gpu`, waits for a turn on a card, unless the command names its own in
/// CUDA_VISIBLE_DEVICES. A spoilt job's kernels are never started: see gate/.
Execution execute_on_driver(Job job, bool on_gpu);

/// The linker's flags that send a program's calls of these functions through the gate.
std::vector<std::string> gate_flags(std::initializer_list<const char*> functions);
std::vector<std::string> cuda_gate_flags();

/// Runs an outside tool's commands as `backend` runs any.
Runner runner_on(const Backend& backend);

}  // namespace warpgrade::backend
