#pragma once

// The device code of the program's files, and the variables that its start-up code registers.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "vgpu/device/engine/device.h"
#include "vgpu/protocol/kernels.h"

namespace warpgrade::vgpu::server {

struct LoadedKernel {
  const KernelInfo* info = nullptr;
  std::optional<uint64_t> allowed_shared_bytes;  ///< from cudaFuncSetAttribute

  uint64_t most_dynamic_shared_bytes() const;
};

struct Variable {
  uint64_t file = 0;
  std::string symbol;
  Range host;  ///< the stand-in that host code names
  /// A __managed__ variable has one copy on each side. This, the host's, is the true one between
  /// launches.
  Buffer* managed = nullptr;
  Buffer* buffer = nullptr;
};

/// Device code is loaded on first use, so any call may throw Unsupported.
class Program {
 public:
  /// `image` keeps this GPU's copy of the code apart from the others'.
  Program(Device& device, std::string folder, int image)
      : device_(device), folder_(std::move(folder)), image_(image) {}

  /// Returns the file's number.
  uint64_t add_file(const std::string& name);
  void add_variable(const Variable& variable);
  /// Empty if the optimiser has dropped the variable.
  std::string first_value(uint64_t file, const std::string& symbol);

  LoadedKernel& kernel(const protocol::KernelName& name);
  /// Leaves the device as it is. The result lasts until the next call.
  LoadedKernel preview_kernel(const protocol::KernelName& name);
  /// The one whose stand-in starts here, or null.
  const Variable* load_variable(uint64_t host_address);
  /// The one whose stand-in holds this address, or null. It may have no buffer yet.
  const Variable* variable_at(uint64_t host_address) const;
  std::vector<const Variable*> managed_variables() const;

  void load();
  void reset();

 private:
  std::string ptx_of(uint64_t file) const;

  /// Device code that is loaded apart, only to be looked at.
  struct Preview {
    FindingLog unheard;
    Device device{unheard};
    std::map<uint64_t, int> units;  ///< by file
  };

  Device& device_;
  std::string folder_;
  int image_;
  std::unique_ptr<Preview> preview_;
  std::vector<std::string> files_;
  std::vector<int> units_;  ///< of the files loaded so far
  bool all_variables_found_ = true;
  std::map<protocol::KernelName, LoadedKernel> kernels_;
  std::map<uint64_t, Variable> variables_;
};

}  // namespace warpgrade::vgpu::server
