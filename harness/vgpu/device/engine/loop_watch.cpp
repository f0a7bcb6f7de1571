#include "vgpu/device/engine/loop_watch.h"

namespace warpgrade::vgpu {
namespace {

uint64_t value_in(Frame& frame, Slot row, int lane) {
  Row* rows = frame.rows.data();
  const Width width = frame.function->widths[row];
  if (width == Width::predicate) return predicate(rows, row) >> lane & 1;
  return width == Width::wide ? wides(rows, row)[lane] : words(rows, row)[lane];
}

}  // namespace

LoopSteering::Basis LoopWatch::on_lap(FollowedLane& followed, const Path& path,
                                      const Instruction* latch) {
  if (followed.frame == nullptr || (!followed.circles && ++followed.laps > followed.patience)) {
    followed.patience *= followed.frame == nullptr ? 1 : 2;
    followed.laps = 0;
    follow(followed, path, latch);
    return {};
  }
  if (path.frame != followed.frame || !has_lane(path.lanes, followed.lane)) return {};
  if (latch != followed.latch) {
    // Once it has left the loop, the same state would prove nothing.
    if (path.at <= followed.header || latch > followed.latch) follow(followed, path, latch);
    return {};
  }
  const LoopSteering& steering = *followed.steering;
  for (size_t i = 0; i < steering.rows.size(); ++i) {
    if (value_in(*path.frame, steering.rows[i], followed.lane) != followed.values[i]) return {};
  }
  followed.circles = steering.basis != LoopSteering::Basis::unknown;
  return steering.basis;
}

void LoopWatch::follow(FollowedLane& followed, const Path& path, const Instruction* latch) {
  const Function& function = *path.frame->function;
  const auto [loop, is_new] = loops_.try_emplace(latch);
  const Instruction* code = function.code.data();
  if (is_new) loop->second = steering_of(function, path.at - code, latch - code);
  followed.circles = false;
  followed.frame = path.frame;
  followed.header = path.at;
  followed.latch = latch;
  followed.steering = &loop->second;
  followed.lane = first_lane(path.lanes);
  followed.values.clear();
  for (const Slot row : loop->second.rows)
    followed.values.push_back(value_in(*path.frame, row, followed.lane));
}

}  // namespace warpgrade::vgpu
