#pragma once

#include <deque>
#include <vector>

#include "vgpu/device/core/machine.h"

namespace warpgrade::vgpu {

/// Frames are reused, so a function's constants are written once and its rows stay in cache.
class FramePool {
 public:
  /// A frame for `lanes`, called from `caller` or, if that is null, at the bottom of the stack.
  Frame& take(const Function& function, Frame* caller, Mask lanes);
  void give_back(Frame& frame) { spare_[frame.function->id].push_back(&frame); }
  void begin_launch() { ++launch_; }
  uint64_t launch() const { return launch_; }
  /// After a launch that stopped early.
  void give_back_all();

 private:
  Frame& create(const Function& function);

  uint64_t launch_ = 0;
  std::deque<Frame> frames_;
  std::vector<std::vector<Frame*>> spare_;  ///< by function
};

}  // namespace warpgrade::vgpu
