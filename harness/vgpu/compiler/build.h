#pragma once

#include "compile/build.h"

namespace warpgrade::vgpu {

/// Builds a CUDA program for the virtual GPU.
compile::Progress build_with_clang(const compile::StagedBuild& staged);

}  // namespace warpgrade::vgpu
