// UnsetTracker: how unset values pass into and out of memory.
//
// A value counts as unset only if both its first and last bytes are, since a wide access may take
// in a struct's padding.

#include <algorithm>
#include <utility>

#include "vgpu/device/check/unset.h"

namespace warpgrade::vgpu {

void UnsetTracker::begin_launch() {
  blocks_.clear();
  unset_in_buffers_.clear();
}

void UnsetTracker::on_block_start(const Context& context) {
  const Block& block = *context.block;
  if (blocks_.size() <= block.seat)
    blocks_.push_back({.stacks = Pages(block.stacks.size() * sizeof(Mark))});
  BlockMarks& marks = blocks_[block.seat];
  marks.shared.assign(block.shared.size(), kNeverWritten);
  marks.unset_bytes.clear();
  for (const PlacedArray& array : context.launch.shared_arrays)
    marks.unset_bytes.push_back(array.size);
}

void UnsetTracker::on_frame_start(const Context& context, Mask lanes) {
  Frame& frame = *context.frame;
  if (frames_.size() <= frame.id) frames_.resize(frame.id + 1);
  if (frame.watched || frames_[frame.id].rows.empty()) {
    frames_[frame.id].rows.assign(frame.rows.size(), {});
    frames_[frame.id].tainted_rows = 0;
    frame.watched = false;
  }
  const Function& function = *frame.function;
  if (function.frame_bytes == function.locals_offset) return;
  Mark* marks = marks_of(context, {.space = Space::local}) + frame.stack_offset;
  for (const int lane : EachLane{lanes}) {
    Mark* own = marks + size_t{context.launch.stack_bytes} * lane;
    std::fill(own + function.locals_offset, own + function.frame_bytes, kNeverWritten);
  }
}

void UnsetTracker::on_access(const Context& context, const Access& access) {
  if (access.region.space == Space::parameter) return;
  if (!context.frame->watched && is_all_set(context, access.region)) return;
  if (access.action == Action::store) return on_store(context, access);
  access.action == Action::load ? on_load(context, access) : on_atomic(context, access);
}

[[gnu::noinline]] void UnsetTracker::on_load(const Context& context, const Access& access) {
  for (int element = 0; element < access.instruction->elements; ++element) {
    const Taint taint = read_marks(context, access, element);
    if (taint.lanes == 0) continue;
    set_taint(context, access.instruction->results[element], access.lanes, taint);
  }
}

[[gnu::noinline]] void UnsetTracker::on_store(const Context& context, const Access& access) {
  const Instruction& store = *access.instruction;
  for (int element = 0; element < store.elements; ++element) {
    Taint taint = taint_of(context, store.sources[1 + element]).only(access.lanes);
    // A struct may be copied with its padding, or with fields that are not in use.
    if (access.region.space == Space::global && !context.site(store.site).is_copy) {
      report(context, std::exchange(taint, {}), Sink::global_memory, store.site);
    }
    write_marks(context, access, element, taint);
  }
}

[[gnu::noinline]] void UnsetTracker::on_atomic(const Context& context, const Access& access) {
  const Instruction& atomic = *access.instruction;
  const Taint old = read_marks(context, access, 0);
  Taint updated = context.site(atomic.site).is_exchange ? Taint{} : old;
  for (int i = 1; i < atomic.source_count; ++i) {
    updated = updated | taint_of(context, atomic.sources[i]).only(access.lanes);
  }
  const bool changes_marks = old.lanes != 0 || updated.lanes != 0;
  if (access.region.space == Space::global) {
    report(context, std::exchange(updated, {}), Sink::global_memory, atomic.site);
  }
  if (changes_marks) write_marks(context, access, 0, updated);
  set_taint(context, atomic.results[0], access.lanes, old);
}

bool UnsetTracker::is_all_set(const Context& context, const Region& region) {
  if (region.space == Space::shared)
    return blocks_[context.block->seat].unset_bytes[region.array] == 0;
  return region.space == Space::global &&
         !unset_in_buffers_[region.buffer].may_be_any(*region.buffer, kByteSet, 0);
}

Mark* UnsetTracker::marks_of(const Context& context, const Region& region) {
  BlockMarks& marks = blocks_[context.block->seat];
  if (region.space == Space::shared)
    return marks.shared.data() + (region.bytes - context.block->shared.data());
  return marks.stacks.data<Mark>() + (context.warp->stack - context.block->stacks.data());
}

UnsetTracker::Taint UnsetTracker::read_marks(const Context& context, const Access& access,
                                             int element) {
  const uint32_t first = element * access.instruction->element_bytes;
  const uint32_t last = first + access.instruction->element_bytes - 1;
  Taint taint{0, kNeverWritten};
  if (access.region.space == Space::global) {
    const uint8_t* state = access.region.buffer->state;
    for (const int lane : EachLane{access.lanes}) {
      const uint8_t* own = state + access.offsets[lane];
      if (((own[first] | own[last]) & kByteSet) == 0) [[unlikely]]
        taint.lanes |= lane_bit(lane);
    }
  } else {
    const Mark* marks = marks_of(context, access.region);
    for (const int lane : EachLane{access.lanes}) {
      const Mark* own = marks + access.offsets[lane];
      if (own[first] == kSet || own[last] == kSet) [[likely]]
        continue;
      taint.lanes |= lane_bit(lane);
      taint.mark = std::max(taint.mark, own[first]);
    }
  }
  if (taint.lanes != 0 && taint.mark == kNeverWritten)
    taint.mark = origins_.of_read(context, access);
  return taint.only(taint.mark == kSet ? 0 : kAllLanes);
}

void UnsetTracker::write_marks(const Context& context, const Access& access, int element,
                               Taint taint) {
  const Region& region = access.region;
  with_size(access.instruction->element_bytes, [&]<class Word>(Word) {
    const uint32_t first = element * sizeof(Word);
    if (region.space == Space::global) {
      if (taint.lanes != 0) unset_in_buffers_.erase(region.buffer);
      for (const int lane : EachLane{access.lanes}) {
        Word& state = states_at<Word>(*region.buffer, access.offsets[lane] + first);
        state = has_lane(taint.lanes, lane) ? state & ~in_each_byte<Word>(kByteSet)
                                            : state | in_each_byte<Word>(kByteSet);
      }
      return;
    }
    Mark* marks = marks_of(context, region) + first;
    int newly_unset = 0;
    for (const int lane : EachLane{access.lanes}) {
      Mark* own = marks + access.offsets[lane];
      const Mark mark = has_lane(taint.lanes, lane) ? taint.mark : kSet;
      for (size_t i = 0; i < sizeof(Word); ++i) {
        newly_unset += static_cast<int>(mark != kSet) - static_cast<int>(own[i] != kSet);
        own[i] = mark;
      }
    }
    if (region.space == Space::shared)
      blocks_[context.block->seat].unset_bytes[region.array] += newly_unset;
  });
}

}  // namespace warpgrade::vgpu
