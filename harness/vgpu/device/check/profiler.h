#pragma once

#include <map>

#include "model/counters.h"
#include "vgpu/device/check/access_cost.h"

namespace warpgrade::vgpu {

using SiteCounters = std::vector<std::pair<SiteId, Counters>>;

/// Counts memory traffic and divergence, for each kernel and source line.
class Profiler {
 public:
  void begin_launch(const Launch& launch);
  SiteCounters end_launch(const Launch& launch);
  /// Counts a launch that has ended, or one that repeats it.
  void add_launch(const Kernel& kernel, const KernelProfile& own, const SiteCounters& sites);
  void on_block_start(const Context& context);
  void on_access(const Access& access);
  void on_read_group(const Access& first);
  void on_branch(const Context& context, const Instruction& branch, Mask lanes, Mask taken);
  /// Takes over what `other` has counted of the same launch.
  void absorb(Profiler& other);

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
    uint32_t most_waste = 0;  ///< of one request
    /// At the first of a group of reads: how often the group has run with `pattern`, uncounted.
    const Instruction* group = nullptr;
    const LanePattern* pattern = nullptr;
    uint64_t repeats = 0;
  };

  struct WastefulAccess {
    uint32_t waste = 0;
    uint64_t block = 0;
    Access access;
  };

  /// A pattern's cost depends only on the space, and on where in a sector the access begins.
  using PatternCosts = std::array<std::array<AccessCost, kSectorBytes>, 3>;

  struct KernelTally {
    const Kernel* kernel;
    KernelProfile profile;
    std::map<SiteId, Counters> sites;
    std::map<SiteId, WastefulAccess> worst;
  };

  Tally& tally_for(SiteId site, bool is_shared, uint32_t size, uint64_t requests);
  void count(const Access& access, uint64_t times);
  void count_repeats(Tally& tally);
  void note_waste(Tally& tally, const Access& access, uint32_t waste);
  AccessCost known_cost(const Access& access, bool is_shared);
  AccessCost learn_cost(const Access& access, int kind);
  void open_tally(uint32_t index, uint32_t size);
  static Counters counters_of(const Tally& tally, Action action, bool is_shared);

  std::vector<KernelTally> kernels_;
  KernelTally* current_ = nullptr;
  uint64_t latest_block_ = 0;
  uint64_t blocks_ = 0;
  std::vector<Tally> tallies_;       ///< by site, global then shared
  std::vector<uint32_t> in_use_;     ///< indices of tallies
  std::vector<PatternCosts> costs_;  ///< by id
};

}  // namespace warpgrade::vgpu
