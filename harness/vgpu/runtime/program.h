#pragma once

// The kernels and variables that the program's start-up code registers, known by host address.

#include <map>
#include <string>
#include <vector>

#include "vgpu/engine/device.h"
#include "vgpu/runtime/host_memory.h"

namespace warpgrade::vgpu::host {

struct Kernel {
  size_t file = 0;
  std::string symbol;
  const KernelInfo* info = nullptr;
  int dynamic_shared_limit = -1;  ///< from cudaFuncSetAttribute
};

struct Variable {
  size_t file = 0;
  std::string symbol;
  Range host;  ///< the stand-in that host code names
  bool managed = false;
  Buffer* buffer = nullptr;
};

class Program {
 public:
  explicit Program(Device& device) : device_(device) {}

  /// Returns the file's number.
  size_t add_file(std::string ptx_name);
  void add_kernel(size_t file, const void* stub, std::string symbol);
  void add_variable(size_t file, void* host, std::string symbol, uint64_t size);

  /// These load the device code on first use, and so may throw Unsupported. Null if unknown.
  Kernel* find_kernel(const void* stub);
  Variable* find_variable(const void* host);

  bool names_variable(uint64_t host_address) const;

  // A __managed__ variable has one copy on each side. The host's is the true one between launches.

  void send_managed_variables();
  /// Fetches what a kernel wrote. Returns the host's address for `buffer`, or 0 if it is not one.
  uint64_t fetch_managed_variable(const BufferUse& use);

  void reset();

 private:
  void load();
  void set_first_value(const Variable& variable) const;

  Device& device_;
  std::vector<std::string> files_;
  std::vector<int> units_;  ///< of the files loaded so far
  std::map<const void*, Kernel> kernels_;
  std::map<uint64_t, Variable> variables_;
};

}  // namespace warpgrade::vgpu::host
