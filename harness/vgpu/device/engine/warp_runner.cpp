#include "vgpu/device/engine/warp_runner.h"

#include <algorithm>
#include <utility>

#include "vgpu/device/engine/collectives.h"

namespace warpgrade::vgpu {
namespace {

/// How often a warp may go round loops before its other paths, and other warps, get a turn.
constexpr uint32_t kLapsInTurn = 1 << 12;
/// Bounds the depth of calls whose frames are empty.
constexpr uint32_t kSmallestFrameBytes = 32;

/// A warp's loops are watched once it has run this many instructions. After one is found to be
/// endless the launch goes on a little, in case that loop, or another thread, has more faults to
/// show.
constexpr uint64_t kLongRunning = 1 << 12;
constexpr uint64_t kAfterEndless = 1 << 20;

bool runs_before(const Path& a, const Path& b) {
  if (a.frame->depth != b.frame->depth) return a.frame->depth > b.frame->depth;
  return a.frame != b.frame ? a.frame->id < b.frame->id : a.at < b.at;
}

bool has_path(const Warp& warp, Path::State state) {
  return std::ranges::find(warp.paths, state, &Path::state) != warp.paths.end();
}

const Function& callable(const Launch& launch, const Path& path, uint64_t callee) {
  const std::deque<Function>& functions = launch.code.functions;
  if (callee >= functions.size() || functions[callee].code.empty()) {
    throw Stop{LaunchStatus::illegal_address, path.at->site, first_lane(path.lanes),
               "calls through a pointer that is not the address of a __device__ function"};
  }
  const Function& function = functions[callee];
  const Frame& caller = *path.frame;
  const uint64_t top = uint64_t{caller.stack_offset} + caller.function->frame_bytes +
                       function.frame_bytes + function.argument_bytes;
  if (caller.depth >= launch.stack_bytes / kSmallestFrameBytes + launch.code.functions.size() ||
      top > launch.stack_bytes) {
    throw Stop{LaunchStatus::stack_overflow, path.at->site, first_lane(path.lanes)};
  }
  return function;
}

}  // namespace

Pause WarpRunner::run(Warp& warp) {
  context_.warp = &warp;
  warp.wrote_shared = false;
  used_whole_turn_ = false;
  if (warp.paths.empty() && warp.live != 0) {
    warp.instructions = 0;
    warp.followed.restart();
    enter(warp.paths.emplace_back(Path{.lanes = warp.live}), *context_.launch.kernel.function,
          nullptr);
  }
  // Paths that stepped aside wait until the others can do no more.
  const bool is_resting = !has_path(warp, Path::State::ready);
  for (Path& path : warp.paths) {
    if (is_resting && path.state == Path::State::yielded) path.state = Path::State::ready;
  }
  while (!warp.paths.empty()) {
    if (Path* path = next_path()) {
      if (warp.wrote_shared) return Pause::in_step;
      run_path(*path);
    } else if (complete_collective(context_)) {
      continue;
    } else if (has_path(warp, Path::State::yielded)) {
      return used_whole_turn_ ? Pause::busy : Pause::spinning;
    } else if (!force_collective(context_)) {
      return Pause::at_barrier;
    }
  }
  return Pause::finished;
}

Path* WarpRunner::next_path() {
  std::vector<Path>& paths = context_.warp->paths;
  Path* best = nullptr;
  for (size_t index = 0; index < paths.size(); ++index) {
    Path& path = paths[index];
    if (path.state != Path::State::ready) continue;
    if (best != nullptr && best->at == path.at && best->frame == path.frame) {
      best->lanes |= path.lanes;
      paths.erase(paths.begin() + index--);
    } else if (best == nullptr || runs_before(path, *best)) {
      best = &path;
    }
  }
  return best;
}

void WarpRunner::run_path(Path& path) {
  Context& context = context_;
  const Frame& frame = *(context.frame = path.frame);
  Row* const rows = path.frame->rows.data();
  const Mask lanes = path.lanes;
  Warp& warp = *context.warp;
  Launch& launch = context.launch;
  const uint64_t before = warp.instructions;
  do {
    const Instruction* at = path.at;
    const uint32_t work = at->work;
    for (; at->flow == Flow::next; ++at) {
      if (frame.watched) [[unlikely]]
        context.observer.on_instruction(context, *at, lanes);
      at->run(*at, rows, lanes, context);
    }
    launch.result.instructions += work;
    warp.instructions += work;
    path.at = at;
  } while (steer(path));
  launch.thread_instructions +=
      (warp.instructions - before) * (lanes == kAllLanes ? kWarpSize : std::popcount(lanes));
  launch.busiest_warp_instructions = std::max(launch.busiest_warp_instructions, warp.instructions);
}

[[gnu::always_inline]] inline bool WarpRunner::steer(Path& path) {
  switch (path.at->flow) {
    case Flow::jump:
      return go_to(path, path.at->target);
    case Flow::branch:
      return branch(path);
    case Flow::collective:
      return arrive_at_collective(context_, path);
    case Flow::barrier:
      path.state = Path::State::at_barrier;
      break;
    case Flow::call:
      call(path);
      break;
    case Flow::leave:
      leave(path, false);
      break;
    case Flow::exit:
      leave(path, true);
      break;
    case Flow::next:
      break;
  }
  return false;
}

bool WarpRunner::branch(Path& path) {
  const Instruction& branch = *path.at;
  const Mask taken =
      (predicate(path.frame->rows.data(), branch.sources[0]) ^ branch.invert) & path.lanes;
  context_.observer.on_branch(context_, branch, path.lanes, taken);
  if (taken == path.lanes) return go_to(path, branch.target);
  if (taken == 0) return go_to(path, branch.otherwise);
  Path others{path.frame, path.at, path.lanes & ~taken};
  path.lanes = taken;
  go_to(path, branch.target);
  go_to(others, branch.otherwise);
  context_.warp->paths.push_back(others);
  return false;
}

[[gnu::always_inline]] inline bool WarpRunner::go_to(Path& path, uint32_t address) {
  const Instruction* from = path.at;
  path.at = path.frame->function->code.data() + address;
  Warp& warp = *context_.warp;
  if (path.at <= from) end_lap(path, *from);
  return warp.paths.size() == 1 && path.state == Path::State::ready && !warp.wrote_shared;
}

void WarpRunner::end_lap(Path& path, const Instruction& latch) {
  last_loop_ = latch.site;
  check_budget(path);
  Warp& warp = *context_.warp;
  if (warp.instructions > kLongRunning &&
      loops_.on_lap(warp.followed, path, &latch) == LoopSteering::Basis::registers)
    budget_ = std::min(budget_, context_.launch.result.instructions + kAfterEndless);
  if (!warp.spinning && ++warp.laps < kLapsInTurn) return;
  used_whole_turn_ |= !warp.spinning;
  warp.laps = 0;
  warp.spinning = false;
  path.state = Path::State::yielded;
}

[[gnu::noinline]] void WarpRunner::call(Path& path) {
  check_budget(path);
  const Instruction& call = *path.at;
  Path left_behind{path.frame, &call};
  uint64_t callee = call.target;
  if (call.source_count > 0) {
    // Lanes that call another function stay here, and have their turn when this call is over.
    const uint64_t* addresses = wides(path.frame->rows.data(), call.sources[0]);
    const uint64_t address = addresses[first_lane(path.lanes)];
    for (const int lane : EachLane{path.lanes}) {
      if (addresses[lane] != address) left_behind.lanes |= lane_bit(lane);
    }
    path.lanes &= ~left_behind.lanes;
    callee = address - kFunctionWindow;
  }
  enter(path, callable(context_.launch, path, callee), path.frame);
  path.frame->return_to = &call + 1;
  if (left_behind.lanes != 0) context_.warp->paths.push_back(left_behind);
}

void WarpRunner::enter(Path& path, const Function& function, Frame* caller) {
  path.frame = context_.frame = &frames_.take(function, caller, path.lanes);
  path.at = function.code.data();
  if (std::exchange(path.frame->launch, frames_.launch()) != frames_.launch()) {
    for (const Instruction& each : function.prologue)
      each.run(each, path.frame->rows.data(), kAllLanes, context_);
  }
  context_.observer.on_frame_start(context_, path.lanes);
}

void WarpRunner::leave(Path& path, bool whole_thread) {
  check_budget(path);
  do {
    Frame& frame = *path.frame;
    FollowedLane& followed = context_.warp->followed;
    if (followed.frame == &frame && has_lane(path.lanes, followed.lane)) followed.restart();
    frame.inside &= ~path.lanes;
    if (frame.inside == 0) frames_.give_back(frame);
    path.frame = frame.caller;
    path.at = frame.return_to;
  } while (whole_thread && path.frame != nullptr);
  if (path.frame != nullptr) return;
  Warp& warp = *context_.warp;
  warp.live &= ~path.lanes;
  warp.paths.erase(warp.paths.begin() + (&path - warp.paths.data()));
}

void WarpRunner::check_budget(const Path& path) const {
  if (context_.launch.result.instructions <= budget_) return;
  throw Stop{LaunchStatus::out_of_budget, last_loop_ != 0 ? last_loop_ : path.at->site,
             first_lane(path.lanes)};
}

}  // namespace warpgrade::vgpu
