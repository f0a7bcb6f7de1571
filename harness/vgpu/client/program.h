#pragma once

// The kernels and variables that the program's start-up code registers, known by host address.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "vgpu/client/host_memory.h"
#include "vgpu/device/engine/device.h"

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
  bool watched = false;  ///< the stand-in holds nothing, and the host has yet to use it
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

  /// The starts of the stand-ins that host code should leave alone.
  std::vector<Range> watched() const;
  /// Stops watching the variable at this address, and returns it. Null if none was watched.
  const Variable* unwatch(uint64_t host_address);

  // A __managed__ variable has one copy on each side. The host's is the true one between launches.

  void send_managed_variables();
  /// Fetches what a kernel wrote. Returns the host's address for `buffer`, or 0 if it is not one.
  uint64_t fetch_managed_variable(const BufferUse& use);

  void reset();

 private:
  void load();
  const Buffer* first_value(const Variable& variable);

  /// One file's device code, loaded apart from the rest for its variables' first values.
  struct Preview {
    explicit Preview(size_t number) : file(number) {}

    size_t file;
    FindingLog unheard;
    Device device{unheard};
    int unit = 0;
  };

  Device& device_;
  std::optional<Preview> preview_;
  std::vector<std::string> files_;
  std::vector<int> units_;  ///< of the files loaded so far
  std::map<const void*, Kernel> kernels_;
  std::map<uint64_t, Variable> variables_;
};

}  // namespace warpgrade::vgpu::host
