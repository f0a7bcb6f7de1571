#pragma once

// A real device's results cannot be corrupted from outside, so its kernels are left out instead.
// The linker sends a program's launches through the functions in this folder (--wrap), which pass
// them on unless this variable is set.

#include <cstdlib>

namespace warpgrade::backend {

inline constexpr const char* kGateVariable = "WARPGRADE_SKIP_KERNELS";

inline bool gate_is_shut() {
  static const bool shut = std::getenv(kGateVariable) != nullptr;
  return shut;
}

}  // namespace warpgrade::backend

/// The runtime's functions that start kernels. CUDA 13 turns <<<>>> into the second.
#define WARPGRADE_CUDA_LAUNCHERS(EACH) \
  EACH(cudaLaunchKernel)               \
  EACH(__cudaLaunchKernel)             \
  EACH(cudaLaunchKernel_ptsz)          \
  EACH(__cudaLaunchKernel_ptsz)        \
  EACH(cudaLaunchCooperativeKernel)    \
  EACH(cudaLaunchCooperativeKernel_ptsz)
#define WARPGRADE_OTHER_CUDA_LAUNCHERS(EACH) \
  EACH(cudaLaunchKernelExC)                  \
  EACH(cudaLaunchKernelExC_ptsz)             \
  EACH(cudaGraphLaunch)                      \
  EACH(cudaGraphLaunch_ptsz)
