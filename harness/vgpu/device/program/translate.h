#pragma once

#include "vgpu/device/isa/draft.h"
#include "vgpu/device/ptx/syntax.h"

namespace warpgrade::vgpu {

/// What a function sees of the program around it.
class Surroundings : public Names {
 public:
  /// For a __shared__ array that is declared inside the function.
  virtual Binding add_shared(const ptx::Variable& variable) = 0;
  virtual Place place_of(const ptx::Location& location) const = 0;
};

struct ParameterLayout {
  std::vector<uint32_t> offsets;
  uint32_t bytes = 0;
};

ParameterLayout lay_out_kernel_parameters(const ptx::Function& kernel);

/// Fills in `function`'s code and frame. Throws Unsupported.
void translate(const ptx::Function& source, Surroundings& surroundings, Code& code,
               Function& function);

}  // namespace warpgrade::vgpu
