#pragma once

#include <map>
#include <memory>

#include "model/counters.h"
#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

/// What one warp-wide access costs.
struct AccessCost {
  uint32_t sectors = 0;
  uint32_t sectors_needed = 0;
  uint32_t bank_conflicts = 0;
};

AccessCost cost_of(const Access& access);

/// Counts memory traffic and divergence, for each kernel and source line.
class Profiler {
 public:
  void begin_launch(const Launch& launch);
  void end_launch(const Launch& launch);
  void on_block_start(const Context& context);
  void on_access(const Access& access);
  void on_branch(const Context& context, const Instruction& branch, Mask lanes, Mask taken);

  /// In the order of each kernel's first launch.
  std::vector<KernelProfile> profiles(const Code& code) const;

 private:
  /// An instruction tends to repeat one pattern of addresses, so the last one's cost is kept.
  struct SiteTally {
    std::array<uint32_t, kWarpSize> pattern{};  ///< offsets from the first lane's sector or word
    Mask lanes = 0;
    Space space = Space::generic;
    uint32_t threads = 0;
    AccessCost cost;
    Counters counters;
  };

  struct KernelTally {
    const Kernel* kernel;
    KernelProfile profile;
    std::vector<std::unique_ptr<SiteTally>> sites;  ///< by id
  };

  SiteTally& tally_for(SiteId site);

  std::vector<KernelTally> kernels_;
  KernelTally* current_ = nullptr;
};

}  // namespace warpgrade::vgpu
