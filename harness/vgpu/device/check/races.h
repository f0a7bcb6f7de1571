#pragma once

#include "vgpu/device/check/deferred_accesses.h"
#include "vgpu/device/check/per_buffer.h"
#include "vgpu/device/check/reporter.h"
#include "vgpu/device/check/shadow.h"
#include "vgpu/device/check/sync_order.h"

namespace warpgrade::vgpu {

/// Finds accesses to shared or global memory that conflict and that nothing orders.
///
/// Each cell's shadow holds its last write, and two of its reads and atomics. A new access is
/// compared with those, through SyncOrder. That is slow, so accesses reach the shadow only once
/// DeferredAccesses can no longer rule a race out.
class RaceChecker {
 public:
  explicit RaceChecker(Reporter& reporter) : reporter_(reporter) {}

  void begin_launch();
  void on_block_start(const Context& context);
  void on_barrier(const Context& context);
  void on_access(const Context& context, const Access& access);
  /// False, with nothing done, unless the array has only been read since the last barrier.
  bool on_read_group(const Context& context, const Access& first);

  /// Whether no byte of `buffer` that one of the checkers saw changed was touched under another. It
  /// says no where it cannot tell.
  static bool kept_apart(std::span<const RaceChecker* const> checkers, const Buffer& buffer);

  SyncOrder& order() { return order_; }

 private:
  struct ReadGroup {
    const Instruction* first;
    const LanePattern* pattern;
    uint32_t lowest;
    Stamp stamp;
  };

  struct History {
    std::vector<ReadGroup> groups;  ///< later than all that is deferred
    DeferredAccesses deferred;
    Shadow shadow;
  };

  /// A shadow, with what it takes to work on it.
  struct Target {
    Shadow& shadow;
    StampPool& pool;
    uint64_t stale_before;  ///< older stamps are ordered before everything
    uint64_t kept_before;   ///< older stamps that are not stale conflict with all later threads
  };

  void note(const Context& context, const Access& access, Stamp first_thread, History& history);
  void note_groups(const Context& context, const Region& region, History& history);
  void forget_shared(const Context& context);
  void check_exactly(const Context& context, const Access& access, Stamp first_thread,
                     History& history, bool is_logged);
  void remember(const Target& target, const Access& access, Stamp first_thread);

  template <class Visit>
  void for_each_unordered(Plane& plane, const Context& context, const Access& access,
                          const Target& target, Visit visit);
  void compare_with_writes(const Context& context, const Access& access, const Target& target);
  void compare_with(PlanePair& pair, const Context& context, const Access& access,
                    const Target& target, Mask duplicates);
  Mask record_writes(const Context& context, const Access& access, const Target& target,
                     Stamp first_thread);
  static void forget_atomics(const Access& access, const Target& target);
  void record(PlanePair& pair, const Target& target, const Access& access, Stamp first_thread);
  void record_beside(Stamp& first, Stamp stamp, bool is_own_block, PlanePair& pair, uint32_t cell,
                     const Target& target);
  void check(const Context& context, const Access& access, const Target& target,
             Stamp first_thread);

  Reporter& reporter_;
  SyncOrder order_;
  bool has_signalled_ = false;  ///< through global memory, in this launch
  StampPool shared_pool_;
  StampPool global_pool_;
  std::vector<std::vector<History>> shared_;  ///< by seat and array
  PerBuffer<History> global_;
};

}  // namespace warpgrade::vgpu
