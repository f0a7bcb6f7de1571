#include "vgpu/device/engine/collectives.h"

#include <span>

#include "vgpu/device/core/vector_code.h"

namespace warpgrade::vgpu {
namespace {

const uint32_t* member_masks(const Path& path) {
  return words(path.frame->rows.data(), path.at->sources[0]);
}

/// Lanes that have exited are not waited for.
Mask lanes_wanted(const Warp& warp, const Path& path) {
  Mask wanted = path.lanes;
  const uint32_t* masks = member_masks(path);
  for (const int lane : EachLane{path.lanes}) wanted |= masks[lane];
  return wanted & warp.live;
}

void bring_values(Exchange& exchange, const Path& path) {
  exchange.present |= path.lanes;
  if (path.at->source_count < 2) return;
  Row* rows = path.frame->rows.data();
  const Slot slot = path.at->sources[1];
  const int bytes = path.at->element_bytes;
  for (const int lane : EachLane{path.lanes}) {
    exchange.values[lane] = bytes == 4   ? words(rows, slot)[lane]
                            : bytes == 8 ? wides(rows, slot)[lane]
                                         : (predicate(rows, slot) >> lane) & 1;
  }
}

void run_and_go_on(Context& context, Path& path) {
  const Instruction& instruction = *path.at;
  context.frame = path.frame;
  if (path.frame->watched) context.observer.on_instruction(context, instruction, path.lanes);
  if (instruction.run != nullptr) {
    instruction.run(instruction, path.frame->rows.data(), path.lanes, context);
  }
  ++path.at;
  path.state = Path::State::ready;
}

void run_together(Context& context, std::span<Path* const> paths) {
  context.exchange.present = 0;
  for (const Path* path : paths) bring_values(context.exchange, *path);
  if (paths.size() > 1 || context.exchange.present != kAllLanes)
    context.observer.on_partial_meeting(context, paths);
  // One instruction may serve several tiles of the warp, each with its own mask.
  Mask synchronised = 0;
  for (const Path* path : paths) {
    while (const Mask rest = path->lanes & ~synchronised) {
      const int lane = first_lane(rest);
      const Mask members = (member_masks(*path)[lane] & context.exchange.present) | lane_bit(lane);
      context.observer.on_warp_sync(context, *path->at, members);
      synchronised |= members;
    }
  }
  for (Path* path : paths) run_and_go_on(context, *path);
}

/// The usual meeting: a whole warp at one instruction, with the full mask. False if it is not that.
[[gnu::always_inline]] inline bool bring_whole_warp(Exchange& exchange, const Path& path) {
  const uint32_t* masks = member_masks(path);
  Mask common = path.lanes;
  for (int lane = 0; lane < kWarpSize; ++lane) common &= masks[lane];
  if (common != kAllLanes) return false;
  if (path.at->source_count >= 2 && path.at->element_bytes == 4) {
    const uint32_t* values = words(path.frame->rows.data(), path.at->sources[1]);
    WARPGRADE_INDEPENDENT_LANES
    for (int lane = 0; lane < kWarpSize; ++lane) exchange.values[lane] = values[lane];
  } else {
    bring_values(exchange, path);
  }
  exchange.present = kAllLanes;
  return true;
}

struct Meeting {
  std::vector<Path*> paths;
  Mask missing = 0;
};

Meeting meeting_of(Warp& warp, Path& first) {
  Meeting meeting{{&first}};
  Mask present = first.lanes;
  Mask wanted = lanes_wanted(warp, first);
  for (size_t known = 0; known < meeting.paths.size();) {
    known = meeting.paths.size();
    for (Path& path : warp.paths) {
      if (path.state != Path::State::at_collective || (path.lanes & wanted & ~present) == 0)
        continue;
      meeting.paths.push_back(&path);
      present |= path.lanes;
      wanted |= lanes_wanted(warp, path);
    }
  }
  meeting.missing = wanted & ~present;
  return meeting;
}

bool hold_meeting(Context& context, bool even_if_incomplete) {
  for (Path& path : context.warp->paths) {
    if (path.state != Path::State::at_collective) continue;
    const Meeting meeting = meeting_of(*context.warp, path);
    if (meeting.missing != 0 && !even_if_incomplete) continue;
    if (meeting.missing != 0) context.observer.on_lanes_missing(context, path, meeting.missing);
    run_together(context, meeting.paths);
    return true;
  }
  return false;
}

}  // namespace

bool arrive_at_collective(Context& context, Path& path) {
  static const auto bring = best_version<&bring_whole_warp>();
  if (bring(context.exchange, path)) {
    context.observer.on_warp_sync(context, *path.at, kAllLanes);
    run_and_go_on(context, path);
    return true;
  }
  const uint32_t* masks = member_masks(path);
  Mask named = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) named |= masks[lane] & kLaneBits[lane];
  if (const Mask outside = path.lanes & ~named) {
    context.observer.on_lanes_outside_mask(context, *path.at, outside);
  }
  if (path.lanes != context.warp->live && lanes_wanted(*context.warp, path) != path.lanes) {
    path.state = Path::State::at_collective;
    return false;
  }
  run_together(context, std::array{&path});
  return true;
}

bool complete_collective(Context& context) { return hold_meeting(context, false); }

bool force_collective(Context& context) { return hold_meeting(context, true); }

void release_barrier(Context& context) {
  context.observer.on_barrier(context);
  Exchange& exchange = context.exchange;
  exchange.votes = exchange.voters = 0;
  for (const Warp& warp : context.block->warps) {
    for (const Path& path : warp.paths) {
      if (path.at->source_count == 0) continue;
      exchange.votes +=
          std::popcount(predicate(path.frame->rows.data(), path.at->sources[0]) & path.lanes);
      exchange.voters += std::popcount(path.lanes);
    }
  }
  for (Warp& warp : context.block->warps) {
    context.warp = &warp;
    for (Path& path : warp.paths) run_and_go_on(context, path);
  }
}

}  // namespace warpgrade::vgpu
