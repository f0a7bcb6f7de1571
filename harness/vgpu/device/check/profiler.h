#pragma once

#include <map>

#include "model/counters.h"
#include "vgpu/device/check/access_cost.h"

namespace warpgrade::vgpu {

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
  /// One instruction's accesses to one space, or its branchings, in this launch.
  struct Tally {
    uint64_t requests = 0;
    uint64_t threads = 0;
    uint64_t sectors = 0;
    uint64_t sectors_needed = 0;
    uint64_t conflicts = 0;  ///< between banks, or between lanes at a branch
    uint32_t size = 0;
  };

  /// A pattern's cost depends only on the space, and on where in a sector the access begins.
  using PatternCosts = std::array<std::array<AccessCost, kSectorBytes>, 3>;

  struct KernelTally {
    const Kernel* kernel;
    KernelProfile profile;
    std::map<SiteId, Counters> sites;
  };

  Tally& tally_for(SiteId site, bool is_shared, uint32_t size);
  AccessCost known_cost(const Access& access, bool is_shared);
  AccessCost learn_cost(const Access& access, int kind);
  void open_tally(uint32_t index, uint32_t size);
  static Counters counters_of(const Tally& tally, Action action, bool is_shared);

  std::vector<KernelTally> kernels_;
  uint64_t blocks_ = 0;
  std::vector<Tally> tallies_;       ///< by site, global then shared
  std::vector<uint32_t> in_use_;     ///< indices of tallies
  std::vector<PatternCosts> costs_;  ///< by id
};

}  // namespace warpgrade::vgpu
