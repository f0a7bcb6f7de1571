#pragma once

#include <deque>
#include <map>
#include <set>
#include <string_view>

#include "vgpu/device/core/code.h"
#include "vgpu/device/isa/draft.h"
#include "vgpu/device/ptx/syntax.h"

namespace warpgrade::vgpu {

/// The device code of all of a program's source files, linked by name. Every failure throws
/// Unsupported.
class Program {
 public:
  explicit Program(Memory& memory) : memory_(memory) {}

  /// Returns the unit's number. Each image is linked by itself.
  int add_unit(std::string_view ptx, int image = 0);

  /// Decodes the kernel and all that it can call. Null if there is none of that name.
  const Kernel* kernel(int unit, const std::string& symbol);
  Buffer* variable(int unit, const std::string& symbol);
  void reset_variables(int image);

  const Code& code() const { return code_; }

 private:
  class FunctionSurroundings;

  struct Unit {
    ptx::Module module;
    int image;
    std::map<std::string, Binding> symbols;
  };

  /// Beside each of code_.functions.
  struct Origin {
    int unit;
    const ptx::Function* source;
    std::set<uint32_t> callees;
    std::set<uint32_t> shared_ids;
  };

  struct GlobalVariable {
    int unit;
    const ptx::Variable* source;
    Buffer* buffer;
  };

  std::optional<Binding> find(int unit, const std::string& symbol) const;
  Binding add_variable(int unit, const ptx::Variable& variable);
  void initialise_new_variables();
  void initialise(const GlobalVariable& variable);
  void ensure_decoded(uint32_t function);
  std::set<uint32_t> reachable_from(uint32_t function);
  Kernel describe_kernel(uint32_t function);

  Memory& memory_;
  Code code_;
  std::deque<Unit> units_;
  std::map<int, std::map<std::string, Binding>> exported_;  ///< by image
  std::vector<Origin> origins_;
  std::vector<GlobalVariable> variables_;
  size_t initialised_ = 0;
  std::vector<SharedArray> shared_arrays_{{}, {kDynamicSharedId}};  ///< by id
  std::map<uint32_t, Kernel> kernels_;
};

}  // namespace warpgrade::vgpu
