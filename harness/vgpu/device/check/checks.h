#pragma once

#include "vgpu/device/check/async_copies.h"
#include "vgpu/device/check/barriers.h"
#include "vgpu/device/check/dynamic_shared.h"
#include "vgpu/device/check/footprint.h"
#include "vgpu/device/check/limits.h"
#include "vgpu/device/check/profiler.h"
#include "vgpu/device/check/races.h"
#include "vgpu/device/check/unset.h"

namespace warpgrade::vgpu {

/// Every checker behind one observer, so that an event costs one virtual call.
class Checks final : public Observer {
 public:
  explicit Checks(FindingLog& log) : reporter_(log) {}

  void begin_launch(const Launch& launch);
  SiteCounters end_launch(const Launch& launch) { return profiler_.end_launch(launch); }
  /// Counts a launch that was not run, since it repeats an earlier one. See engine/repeats.h: a
  /// checker that carries anything from one launch to the next must be reckoned with there.
  void add_repeat(const Kernel& kernel, const KernelProfile& figures, const SiteCounters& sites,
                  uint64_t input_bytes_read) {
    profiler_.add_launch(kernel, figures, sites);
    footprint_.add_input_bytes_read(input_bytes_read);
  }

  std::vector<KernelProfile> kernel_profiles(const Code& code) const {
    return profiler_.profiles(code);
  }
  uint64_t input_bytes_read() const { return footprint_.input_bytes_read(); }
  std::optional<Finding> blame_unset(const Buffer& buffer, uint64_t offset, uint64_t size) const {
    return unset_.blame(buffer, offset, size);
  }

  // For blocks that run side by side, each thread's under checkers of its own.
  void save_to(UndoLog& undo) { footprint_.save_to(undo); }
  /// Whether global memory may hold unset values whose origins only these checkers know.
  bool knows_stored_origins() const { return unset_.has_stored_origins(); }
  const RaceChecker& races() const { return races_; }
  void absorb(Checks& other) { profiler_.absorb(other.profiler_); }
  void absorb(const UndoLog& undo) {
    footprint_.add_input_bytes_read(undo.input_bytes_read_since());
  }

  void on_block_start(const Context&) override;
  void on_block_resume(const Context&) override;
  void on_block_end(const Context&) override;
  void on_frame_start(const Context&, Mask lanes) override;
  void on_instruction(const Context&, const Instruction&, Mask lanes) override;
  void on_branch(const Context&, const Instruction&, Mask lanes, Mask taken) override;
  void on_undefined(const Context&, const Instruction&, Mask lanes) override;
  void on_shuffle(const Context&, const Instruction&, Mask lanes, const ShuffleSources&) override;
  void on_access(const Context&, const Access&) override;
  bool on_read_group(const Context&, const Access& first) override;
  void on_bad_access(const Context&, const BadAccess&) override;
  void on_barrier(const Context&) override;
  void on_warp_sync(const Context&, const Instruction&, Mask lanes) override;
  void on_partial_meeting(const Context&, std::span<Path* const> paths) override;
  void on_lanes_outside_mask(const Context&, const Instruction&, Mask lanes) override;
  void on_lanes_missing(const Context&, const Path& path, Mask missing) override;
  void on_fence(const Context&, Mask lanes, FenceScope) override;
  void on_copy_step(const Context&, CopyStep, int lane, uint32_t pending) override;
  void on_printed(const Context&, const PrintedValue&) override;
  void on_stop(const Context&, const Stop&) override;

 private:
  Reporter reporter_;
  RaceChecker races_{reporter_};
  UnsetTracker unset_{reporter_};
  BarrierChecker barriers_{reporter_};
  AsyncCopyChecker copies_{reporter_, races_.order()};
  DynamicSharedChecker dynamic_shared_{reporter_};
  LimitChecker limits_{reporter_};
  Footprint footprint_;
  Profiler profiler_;
};

}  // namespace warpgrade::vgpu
