#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpgrade::vgpu {

// Device code reaches the virtual GPU in three steps:
//   1. clang -x cuda --cuda-device-only -S -emit-llvm, with front_end_flags()
//   2. instrument_ir
//   3. clang -x ir -S, with back_end_flags(), which gives PTX

/// These leave out include paths and the precompiled header.
std::vector<std::string> front_end_flags();
std::vector<std::string> back_end_flags();

/// Which of the two the source mentions.
struct NamedLibraries {
  bool thrust = true;
  bool cub = true;
};

/// Rewrites unoptimised LLVM IR so that the optimiser cannot hide a fault.
std::string instrument_ir(std::string_view text, NamedLibraries named = {});

}  // namespace warpgrade::vgpu
