#pragma once

// What this machine can build with and run on. Each search is done once for each process.

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "compile/build.h"

namespace warpgrade::compile {

struct Tool {
  fs::path path;
  std::string version;  ///< "19.1.7"
  int major = 0;
  std::string identity;  ///< changes whenever the tool does
};

/// $WARPGRADE_CLANG, else the best clang 16 or later on PATH or in /usr/lib/llvm-*.
const std::optional<Tool>& find_clang();

/// $WARPGRADE_NVCC, else nvcc 12 or later on PATH, in $CUDA_HOME, $CUDA_PATH or /usr/local/cuda.
const std::optional<Tool>& find_nvcc();

/// $WARPGRADE_CXX, else the first g++ that works beside clang, else clang. It links for the virtual
/// GPU, and builds OpenCL host programs and trusted code.
const std::optional<Tool>& find_host_compiler();

/// Likewise, the first that works beside nvcc, which must be present.
const Tool& host_compiler_for_nvcc();

const std::optional<Tool>& find_compute_sanitizer();
const std::optional<Tool>& find_oclgrind();

struct Gpu {
  std::string name;      ///< "NVIDIA H100 80GB HBM3"
  std::string uuid;      ///< "GPU-...", as CUDA_VISIBLE_DEVICES accepts it
  int architecture = 0;  ///< 90 for sm_90
};

/// The NVIDIA GPUs that CUDA_VISIBLE_DEVICES leaves to this process. Empty without a driver.
const std::vector<Gpu>& find_gpus();

/// The installed OpenCL drivers' libraries, as their .icd files name them.
const std::vector<std::string>& find_opencl_drivers();

/// What stops this machine from building and running for `target`, with the remedy; else nothing.
std::optional<std::string> missing_for(Target target);

/// "clang 19.1.7", or "nvcc 13.0.88 for NVIDIA H100 80GB HBM3". Throws GraderFailure if missing.
std::string describe_toolchain(Target target);

/// For cache keys: covers the compiler, the GPU's architecture, and Warpgrade's own headers and
/// libraries. Throws GraderFailure if missing.
const std::string& toolchain_identity(Target target);

}  // namespace warpgrade::compile
