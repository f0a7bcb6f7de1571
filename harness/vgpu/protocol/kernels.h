#pragma once

// Requests about the program's device code: its files, variables, kernels and launches.

#include <array>
#include <optional>

#include "vgpu/protocol/envelope.h"

namespace warpgrade::vgpu::protocol {

/// Names a PTX file beside the executable. The device reads it there, and takes no code from us.
struct AddFile {
  static constexpr const char* kName = "add-file";
  using Reply = Number;
  std::string name;
  void fields(auto& io) { io(name); }
};

struct AddVariable {
  static constexpr const char* kName = "add-variable";
  using Reply = std::string;  ///< its first value, if wanted and known
  uint64_t file = 0;
  std::string symbol;
  Range host;            ///< the stand-in that host code names
  bool managed = false;  ///< the stand-in is then in shared pages, and is the true copy
  bool wants_value = false;
  void fields(auto& io) { io(file, symbol, host, managed, wants_value); }
};

/// Where CUDA calls reach the variable whose stand-in starts at `host`.
struct FindVariable {
  static constexpr const char* kName = "find-variable";
  using Reply = Range;
  uint64_t host = 0;
  void fields(auto& io) { io(host); }
};

/// Host code has used a variable's stand-in.
struct UseStandIn {
  static constexpr const char* kName = "use-stand-in";
  using Reply = Done;
  uint64_t host = 0;
  bool writes = false;
  bool holds_only_zeros = false;
  void fields(auto& io) { io(host, writes, holds_only_zeros); }
};

struct KernelName {
  uint64_t file = 0;
  std::string symbol;
  auto operator<=>(const KernelName&) const = default;
  void fields(auto& io) { io(file, symbol); }
};

struct KernelFacts {
  std::vector<uint32_t> parameter_sizes;
  uint32_t static_shared_bytes = 0;
  uint64_t most_dynamic_shared_bytes = 0;
  uint32_t local_bytes = 0;
  uint32_t max_threads = 0;
  void fields(auto& io) {
    io(parameter_sizes, static_shared_bytes, most_dynamic_shared_bytes, local_bytes, max_threads);
  }
};

struct DescribeKernel {
  static constexpr const char* kName = "describe-kernel";
  using Reply = KernelFacts;
  KernelName kernel;
  void fields(auto& io) { io(kernel); }
};

struct AllowSharedMemory {
  static constexpr const char* kName = "allow-shared-memory";
  using Reply = Done;
  KernelName kernel;
  int bytes = 0;
  void fields(auto& io) { io(kernel, bytes); }
};

struct Launch {
  static constexpr const char* kName = "launch";
  using Reply = Done;
  KernelName kernel;
  std::array<uint32_t, 3> grid{};
  std::array<uint32_t, 3> block{};
  uint64_t shared_bytes = 0;
  uint64_t stream = 0;
  bool cooperative = false;
  std::string arguments;  ///< end to end
  void fields(auto& io) { io(kernel, grid, block, shared_bytes, stream, cooperative, arguments); }
};

/// Gives a cudaLimit, after setting it if there is a value.
struct Limit {
  static constexpr const char* kName = "limit";
  using Reply = Number;
  uint32_t which = 0;
  std::optional<uint64_t> value;
  void fields(auto& io) { io(which, value); }
};

struct Reset {
  static constexpr const char* kName = "reset";
  using Reply = std::vector<uint64_t>;  ///< the host's buffers that went with the device
};

/// The program is ending.
struct Finish {
  static constexpr const char* kName = "finish";
  using Reply = Done;
};

}  // namespace warpgrade::vgpu::protocol
