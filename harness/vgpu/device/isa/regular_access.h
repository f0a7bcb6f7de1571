#pragma once

// The usual access, inlined into each handler: every lane is in bounds, and lies as it did last
// time, relative to the others.

#include "vgpu/device/core/observer.h"
#include "vgpu/device/core/vector_code.h"

namespace warpgrade::vgpu {

[[gnu::always_inline]] inline int64_t locate_shared(const Context& context, uint32_t address,
                                                    Region& region) {
  const uint32_t id = shared_array_id(address);
  const std::vector<int>& indices = context.launch.shared_index_of_id;
  if (id >= indices.size() || indices[id] < 0) [[unlikely]] {
    region = {.space = Space::shared};
    return 0;
  }
  const PlacedArray& array = context.launch.shared_arrays[indices[id]];
  region = {Space::shared, array.size, static_cast<uint32_t>(indices[id]),
            context.block->shared.data() + array.offset};
  return int64_t{address} - shared_array_address(id);
}

[[gnu::always_inline]] inline int64_t locate_global(Launch& launch, uint64_t address, SiteId site,
                                                    Region& region) {
  Buffer*& buffer = launch.recent_buffers[site % launch.recent_buffers.size()];
  if (buffer == nullptr || address - buffer->address >= buffer->size) [[unlikely]] {
    buffer = launch.memory.nearest(address);
    if (buffer == nullptr) {
      region = {};
      return 0;
    }
  }
  region = {Space::global, static_cast<uint32_t>(buffer->size), 0, buffer->bytes, buffer};
  return static_cast<int64_t>(address - buffer->address);
}

[[gnu::always_inline]] inline bool is_read_only(const Region& region) {
  return region.space == Space::parameter ||
         (region.buffer != nullptr && region.buffer->kind == BufferKind::constant);
}

[[gnu::always_inline]] inline bool lanes_follow(const LanePattern& pattern,
                                                const uint64_t* addresses, uint64_t first) {
  uint64_t differing = 0;
  if (pattern.lanes == kAllLanes) {
#pragma GCC unroll 8
    for (int lane = 0; lane < kWarpSize; ++lane)
      differing |= (addresses[lane] - first) ^ pattern.steps[lane];
  } else {
#pragma GCC unroll 8
    for (int lane = 0; lane < kWarpSize; ++lane)
      differing |= ((addresses[lane] - first) ^ pattern.steps[lane]) & pattern.busy[lane];
  }
  return differing == 0;
}

/// The checkers and the access itself then wait for memory side by side, and the next warp less.
[[gnu::always_inline]] inline void prefetch_near(const void* start, int64_t offset, uint32_t span) {
  const uintptr_t first = reinterpret_cast<uintptr_t>(start) + offset;
  __builtin_prefetch(reinterpret_cast<const void*>(first));
  __builtin_prefetch(reinterpret_cast<const void*>(first + span - 1));
  __builtin_prefetch(reinterpret_cast<const void*>(first + 128));
  __builtin_prefetch(reinterpret_cast<const void*>(first + span + 127));
}

/// If all of `lanes` make one sound access with the instruction's latest pattern, fills `access`
/// and returns true. Otherwise `next_access` must be used.
[[gnu::always_inline]] inline bool find_regular_access(const Instruction& instruction,
                                                       Action action, Row* rows, Mask lanes,
                                                       Context& context, Access& access) {
  const LanePattern* const pattern = context.patterns.habits[instruction.site].latest;
  if (pattern == nullptr || pattern->lanes != lanes) return false;
  const uint64_t* bases = wides(rows, instruction.sources[0]);
  const uint64_t first = bases[first_lane(lanes)];
  if (!lanes_follow(*pattern, bases, first)) return false;
  const uint64_t address = first + instruction.offset;
  const Space space = instruction.space == Space::generic ? space_of(address) : instruction.space;
  Region& region = access.region;
  int64_t offset = 0;
  if (space == Space::shared) {
    static_assert(static_cast<uint32_t>(kSharedWindow) == 0);
    offset = locate_shared(context, static_cast<uint32_t>(address), region);
  } else if (space == Space::global) {
    offset = locate_global(context.launch, address, instruction.site, region);
    if (region.bytes == nullptr) return false;
    prefetch_near(region.bytes, offset, pattern->span);
    prefetch_near(region.buffer->state, offset, pattern->span);
  } else {
    return false;
  }
  const uint64_t lowest = static_cast<uint64_t>(offset) - pattern->first_delta;
  if (lowest > region.size || lowest + pattern->span > region.size || region.bytes == nullptr ||
      (address & (pattern->size - 1)) != 0 || (action != Action::load && is_read_only(region)))
    return false;
  WARPGRADE_INDEPENDENT_LANES
  for (int lane = 0; lane < kWarpSize; ++lane)
    access.offsets[lane] = pattern->deltas[lane] + static_cast<uint32_t>(lowest);
  access.instruction = &instruction;
  access.lanes = lanes;
  access.size = pattern->size;
  access.action = action;
  access.lowest = lowest;
  access.end = lowest + pattern->span;
  access.pattern = pattern;
  return true;
}

/// Also announces the access.
[[gnu::always_inline]] inline bool regular_access(const Instruction& instruction, Action action,
                                                  Row* rows, Mask lanes, Context& context,
                                                  Access& access) {
  if (!find_regular_access(instruction, action, rows, lanes, context, access)) return false;
  context.observer.on_access(context, access);
  return true;
}

}  // namespace warpgrade::vgpu
