#pragma once

#include "vgpu/device/core/observer.h"
#include "vgpu/device/engine/frame_pool.h"
#include "vgpu/device/engine/loop_watch.h"

namespace warpgrade::vgpu {

/// Why a warp's turn ended.
enum class Pause {
  finished,
  at_barrier,
  spinning,  ///< it waits for another thread to change memory
  busy,      ///< it has had its share of instructions
  in_step,   ///< it lets the other warps catch up
};

/// The interpreter. Throws Stop.
///
/// A warp's lanes are split over paths. The path in the deepest call, and of those the one at the
/// lowest address, runs first, and paths that reach the same point merge; with the order that
/// order_blocks gives the code, that is where a GPU would reconverge them. A path that spins steps
/// aside, so a lock between lanes of one warp makes progress as it does since Volta.
///
/// After writing shared memory, a warp pauses at its next jump. That keeps a block's warps roughly
/// in step, as on a GPU, so a race that a GPU usually survives gives the same output, and score,
/// here.
class WarpRunner {
 public:
  WarpRunner(Context& context, FramePool& frames, uint64_t budget)
      : context_(context), frames_(frames), budget_(budget) {}

  /// Gives `warp` a turn. A warp with live lanes and no paths starts at the kernel's top.
  Pause run(Warp& warp);

 private:
  Path* next_path();
  /// Runs until the path must wait, or another may have to go first. Ends the life of `path`.
  void run_path(Path& path);
  /// Each of these returns whether the same path may simply go on.
  bool steer(Path& path);
  bool branch(Path& path);
  bool go_to(Path& path, uint32_t address);

  void end_lap(Path& path, const Instruction& latch);
  void call(Path& path);
  void enter(Path& path, const Function& function, Frame* caller);
  void leave(Path& path, bool whole_thread);
  void check_budget(const Path& path) const;

  Context& context_;
  FramePool& frames_;
  uint64_t budget_;
  LoopWatch loops_;
  bool used_whole_turn_ = false;
  SiteId last_loop_ = 0;
};

}  // namespace warpgrade::vgpu
