#pragma once

// The kernels and variables that the program's start-up code registers, known by host address.

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "vgpu/client/api.h"
#include "vgpu/protocol/kernels.h"

namespace warpgrade::vgpu::host {

struct Kernel {
  protocol::KernelName name;
  std::optional<std::vector<uint32_t>> parameter_sizes;  ///< once it has been launched
};

class Registry {
 public:
  void add_kernel(const void* stub, protocol::KernelName name);
  /// Refuses a function that is not one.
  Kernel& kernel(const void* stub);

  void add_variable(Call& call, uint64_t file, const char* symbol, Range host);
  /// Stops watching the stand-in at this address. Returns all of it, or nothing if none was
  /// watched.
  std::optional<Range> unwatch(uint64_t address);

 private:
  std::map<const void*, Kernel> kernels_;
  /// Stand-ins for device variables, which hold nothing and which the host has yet to use.
  std::map<uint64_t, Range> watched_;
  std::set<uint64_t> variables_;
};

}  // namespace warpgrade::vgpu::host
