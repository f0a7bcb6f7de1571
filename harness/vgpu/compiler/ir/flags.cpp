#include "vgpu/compiler/ir/instrument.h"

namespace warpgrade::vgpu {

std::vector<std::string> front_end_flags() {
  return {"-nocudainc", "-nocudalib", "--cuda-gpu-arch=sm_80", "--cuda-feature=+ptx75", "-O2",
          "-Xclang", "-disable-llvm-passes",
          // The driver drops device line tables when it optimises, unless asked to keep them.
          "-gline-tables-only", "--cuda-noopt-device-debug",
          // An endless loop must stay endless, and type punning must act as it does on a GPU.
          "-fno-finite-loops", "-fno-strict-aliasing",
          // nvcc only warns of a missing return; clang would drop the whole function.
          "-fno-strict-return"};
}

std::vector<std::string> back_end_flags() {
  return {"--target=nvptx64-nvidia-cuda", "-march=sm_80", "-Xclang", "-target-feature", "-Xclang",
          "+ptx75", "-O2", "-ffp-contract=fast", "-fno-vectorize", "-fno-slp-vectorize", "-w",
          // Merging like code from two branches would lose both its lines, and turn two divergent
          // barriers into one that looks right.
          "-mllvm", "-simplifycfg-sink-common=false", "-mllvm", "-simplifycfg-hoist-common=false",
          "-mllvm", "-enable-tail-merge=false",
          // Each local variable needs a place of its own, for its bounds to be known.
          "-mllvm", "-no-stack-coloring"};
}

}  // namespace warpgrade::vgpu
