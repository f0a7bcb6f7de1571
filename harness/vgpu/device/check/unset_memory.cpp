// UnsetTracker: how unset values pass into and out of memory.
//
// Memory has a mark for each byte. A wide access may take in a struct's padding, or a member that
// is not in use, and then only those bits of the register are unset.

#include <algorithm>
#include <utility>

#include "vgpu/device/check/local_variables.h"
#include "vgpu/device/check/unset.h"

namespace warpgrade::vgpu {
namespace {

constexpr uint64_t bits_of_bytes(uint32_t count) { return UINT64_MAX >> (64 - 8 * count); }
constexpr uint64_t bits_of_byte(uint32_t index) { return uint64_t{0xff} << (8 * index); }

/// Whether a partly unset value looks like one number, and not like members side by side.
bool is_one_number(uint64_t value, uint64_t unset) {
  const uint64_t whole_bytes = (unset & in_each_byte<uint64_t>(1)) * 0xff;
  return (unset & 0xff) != 0 && (unset != whole_bytes || (value & ~unset) == 0);
}

/// The lanes that have an unset byte in the element at `first`. `unset` gets the bits of those.
template <class Cell, class IsUnset>
Mask find_unset_bytes(const Access& access, const Cell* first, LaneBits& unset, IsUnset is_unset) {
  Mask lanes = 0;
  with_size(access.instruction->element_bytes, [&]<class Word>(Word) {
    for (const int lane : EachLane{access.lanes}) {
      const std::span<const Cell, sizeof(Word)> own(first + access.offsets[lane], sizeof(Word));
      if (std::ranges::none_of(own, is_unset)) [[likely]]
        continue;
      lanes |= lane_bit(lane);
      unset[lane] = 0;
      for (uint32_t i = 0; i < own.size(); ++i)
        unset[lane] |= is_unset(own[i]) ? bits_of_byte(i) : 0;
    }
  });
  return lanes;
}

}  // namespace

void UnsetTracker::begin_launch() {
  blocks_.clear();
  unset_in_buffers_.clear();
  std::erase_if(global_marks_, [](const auto& entry) { return entry.first->freed(); });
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
  if (!context.frame->watched && (is_all_set(context, access) || is_plain_access(context, access)))
    return;
  if (access.action == Action::store) return on_store(context, access);
  access.action == Action::load ? on_load(context, access) : on_atomic(context, access);
}

[[gnu::noinline]] void UnsetTracker::on_load(const Context& context, const Access& access) {
  for (int element = 0; element < access.instruction->elements; ++element) {
    LaneBits unset;
    Taint taint = read_marks(context, access, element, unset);
    if (taint.lanes == 0) continue;
    // An atomic on a byte or short swaps its whole word, and hands the neighbours back unchanged.
    if (context.site(access.instruction->site).seeds_swap) taint = taint.only(taint.whole());
    set_taint(context, access.instruction->results[element], access.lanes, taint, unset);
  }
}

[[gnu::noinline]] void UnsetTracker::on_store(const Context& context, const Access& access) {
  const Instruction& store = *access.instruction;
  for (int element = 0; element < store.elements; ++element) {
    const Taint& taint = taint_of(context, store.sources[1 + element]);
    (taint.partial & access.lanes) == 0 ? write_marks(context, access, element, taint)
                                        : write_partial_marks(context, access, element);
  }
}

void UnsetTracker::write_partial_marks(const Context& context, const Access& access, int element) {
  const Slot slot = access.instruction->sources[1 + element];
  const uint32_t size = access.instruction->element_bytes;
  const uint64_t stored = bits_of_bytes(size);
  const LaneBits values = values_in(context, slot);
  const LaneBits unset = unset_bits_in(context, slot);
  // The host's read of a number counts only if all its bytes are unset.
  const bool may_be_result =
      access.region.space == Space::global && !context.site(access.instruction->site).is_copy;
  Taint taint = taint_of(context, slot).only(access.lanes);
  for (const int lane : EachLane{taint.partial}) {
    const uint64_t own = unset[lane] & stored;
    if (own == 0) taint.set(lane, kSet);
    if (own == 0 || own == stored || (may_be_result && is_one_number(values[lane] & stored, own)))
      taint.partial &= ~lane_bit(lane);
  }
  write_marks(context, access, element, taint);
  for (const int lane : EachLane{taint.partial}) {
    for (uint32_t i = 0; i < size; ++i) {
      if ((unset[lane] & bits_of_byte(i)) == 0)
        mark_as_set(context, access.region, access.offsets[lane] + element * size + i);
    }
  }
}

void UnsetTracker::mark_as_set(const Context& context, const Region& region, uint32_t offset) {
  if (region.space == Space::global) {
    region.buffer->state[offset] |= kByteSet;
  } else if (std::exchange(marks_of(context, region)[offset], kSet) != kSet &&
             region.space == Space::shared) {
    --blocks_[context.block->seat].unset_bytes[region.array];
  }
}

[[gnu::noinline]] void UnsetTracker::on_atomic(const Context& context, const Access& access) {
  const Instruction& atomic = *access.instruction;
  LaneBits unset;
  Taint old = read_marks(context, access, 0, unset);
  old = old.only(old.whole());
  Taint updated = context.site(atomic.site).is_exchange ? Taint{} : old;
  for (int i = 1; i < atomic.source_count; ++i) {
    updated = updated | taint_as_number(context, atomic.sources[i]).only(access.lanes);
  }
  if (old.lanes != 0 || updated.lanes != 0) write_marks(context, access, 0, updated);
  set_taint(context, atomic.results[0], access.lanes, old);
}

/// For a frame with no unset value. Deals with a store, or with a read of bytes that are all set.
[[gnu::noinline]] bool UnsetTracker::is_plain_access(const Context& context, const Access& access) {
  const Region& region = access.region;
  const bool stores = access.action == Action::store;
  constexpr auto kOnes = in_each_byte<uint64_t>(1);
  static_assert(kByteSet == 1 && kSet == 0);
  ByteSum count;
  if (region.space == Space::global && stores) {
    for_each_word(access, region.buffer->state, [](auto& state) { state |= kOnes; });
    return true;
  }
  if (region.space == Space::global) {
    if (access.pattern == nullptr) return false;
    for_each_word<const uint8_t>(access, region.buffer->state,
                                 [&](const auto& state) { count.add(state & kOnes); });
    return count.total() == access.pattern->distinct_bytes;
  }
  if (region.space != Space::shared) return false;
  const auto count_unset = [&](const auto& marks) {
    constexpr uint64_t kLow = 0x7fff'7fff'7fff'7fff;
    count.add(((marks | ((marks & kLow) + kLow)) & ~kLow) >> 15);
  };
  if (!stores) {
    for_each_word<const Mark>(access, marks_of(context, region), count_unset);
    return count.total() == 0;
  }
  for_each_word(access, marks_of(context, region), [&](auto& marks) {
    count_unset(marks);
    marks &= uint64_t{0};
  });
  blocks_[context.block->seat].unset_bytes[region.array] -= count.total();
  return true;
}

bool UnsetTracker::is_all_set(const Context& context, const Access& access) {
  const Region& region = access.region;
  if (region.space == Space::shared)
    return blocks_[context.block->seat].unset_bytes[region.array] == 0;
  return region.space == Space::global &&
         !unset_in_buffers_[access].may_be_any(*region.buffer, kByteSet, 0);
}

Mark* UnsetTracker::marks_of(const Context& context, const Region& region) {
  BlockMarks& marks = blocks_[context.block->seat];
  if (region.space == Space::shared)
    return marks.shared.data() + (region.bytes - context.block->shared.data());
  return marks.stacks.data<Mark>() + (context.warp->stack - context.block->stacks.data());
}

Taint UnsetTracker::read_marks(const Context& context, const Access& access, int element,
                               LaneBits& unset) {
  const uint32_t size = access.instruction->element_bytes;
  const uint32_t first = element * size;
  Mask lanes = 0;
  const Mark* marks = nullptr;
  if (access.region.space == Space::global) {
    lanes = find_unset_bytes(access, access.region.buffer->state + first, unset,
                             [](uint8_t state) { return (state & kByteSet) == 0; });
    if (lanes == 0) return {};
    const auto stored = global_marks_.find(access.region.buffer);
    if (stored != global_marks_.end()) marks = stored->second.data<Mark>();
  } else {
    marks = marks_of(context, access.region);
    lanes = find_unset_bytes(access, marks + first, unset, [](Mark mark) { return mark != kSet; });
  }
  Taint taint;
  Mark fresh = kSet;
  for (const int lane : EachLane{lanes}) {
    const uint32_t offset = access.offsets[lane] + first + std::countr_zero(unset[lane]) / 8;
    const Mark mark = marks == nullptr ? kSet : marks[offset] & ~kCarried;
    if (mark <= kNeverWritten && fresh == kSet) fresh = origins_.of_read(context, access, lane);
    taint.set(lane, mark > kNeverWritten ? mark : fresh);
    if (unset[lane] != bits_of_bytes(size)) taint.partial |= lane_bit(lane);
  }
  return taint;
}

void UnsetTracker::write_marks(const Context& context, const Access& access, int element,
                               const Taint& taint) {
  const Region& region = access.region;
  if (region.space == Space::global) return write_global_marks(context, access, element, taint);
  with_size(access.instruction->element_bytes, [&]<class Word>(Word) {
    Mark* marks = marks_of(context, region) + element * access.instruction->element_bytes;
    int newly_unset = 0;
    for (const int lane : EachLane{access.lanes}) {
      Mark* own = marks + access.offsets[lane];
      const Mark mark = taint.marks[lane];
      for (size_t i = 0; i < sizeof(Word); ++i) {
        newly_unset += static_cast<int>(mark != kSet) - static_cast<int>(own[i] != kSet);
        own[i] = mark;
      }
    }
    if (region.space == Space::shared)
      blocks_[context.block->seat].unset_bytes[region.array] += newly_unset;
  });
}

void UnsetTracker::write_global_marks(const Context& context, const Access& access, int element,
                                      const Taint& taint) {
  const uint32_t size = access.instruction->element_bytes;
  const Mask unset =
      (taint.lanes & access.lanes) == 0 ? 0 : keep_global_marks(context, access, element, taint);
  with_size(size, [&]<class Word>(Word) {
    for (const int lane : EachLane{access.lanes}) {
      Word& state = states_at<Word>(*access.region.buffer, access.offsets[lane] + element * size);
      state = has_lane(unset, lane) ? state & ~in_each_byte<Word>(kByteSet)
                                    : state | in_each_byte<Word>(kByteSet);
    }
  });
}

/// Returns the lanes whose bytes are to count as unset.
[[gnu::noinline]] Mask UnsetTracker::keep_global_marks(const Context& context, const Access& access,
                                                       int element, const Taint& taint) {
  const Buffer& buffer = *access.region.buffer;
  const SiteId site = access.instruction->site;
  // A struct may be copied with its padding, or with fields that are not in use.
  const bool is_copy = context.site(site).is_copy;
  if (!is_copy) {
    const Mask on_host = is_on_host(buffer) ? taint.whole() : 0;
    report(context, taint, access.lanes & on_host, Sink::host_memory, site);
    report(context, taint, access.lanes & ~on_host, Sink::device_memory, site);
  }
  if (is_on_host(buffer)) return is_copy ? taint.lanes : taint.partial;
  Pages& marks = global_marks_[&buffer];
  if (marks.size() == 0) marks = Pages((buffer.size + kPaddingBytes) * sizeof(Mark));
  unset_in_buffers_[access] = {};
  const uint32_t size = access.instruction->element_bytes;
  Mask unset = 0;
  for (const int lane : EachLane{taint.lanes & access.lanes}) {
    if ((taint.marks[lane] & kGrave) == 0) continue;
    unset |= lane_bit(lane);
    std::fill_n(marks.data<Mark>() + access.offsets[lane] + element * size, size,
                taint.marks[lane] | (is_copy ? kCarried : 0));
  }
  return unset;
}

std::optional<Finding> UnsetTracker::blame(const Buffer& buffer, uint64_t offset,
                                           uint64_t size) const {
  const auto stored = global_marks_.find(&buffer);
  if (stored == global_marks_.end()) return std::nullopt;
  const Mark* marks = stored->second.data<Mark>();
  for (uint64_t at = offset; at < offset + size; ++at) {
    if ((buffer.state[at] & kByteSet) == 0 && marks[at] != kSet && (marks[at] & kCarried) == 0)
      return origins_.on_host(marks[at]);
  }
  return std::nullopt;
}

void UnsetTracker::on_printed(const Context& context, const PrintedValue& value) {
  const Region& region = value.region;
  const SiteId site = value.call->site;
  Mark worst = kNeverWritten;
  if (region.space == Space::local && value.offset >= 0 &&
      value.offset + value.size <= region.size &&
      is_in_variable(context, region.array, value.offset, value.offset + value.size)) {
    const Mark* marks =
        marks_of(context, region) + size_t{context.launch.stack_bytes} * value.lane + value.offset;
    worst = *std::max_element(marks, marks + value.size);
  }
  if (worst == kSet) return;
  if (worst != kNeverWritten)
    return origins_.report(context, worst, Sink::printed, site, value.lane);
  reporter_.report(Kind::uninitialized_read, Severity::warning, site, 0, [&] {
    return finding_at(context, site, context.warp->thread(value.lane),
                      "a conversion in this printf's format has no argument of its size, so it "
                      "prints whatever is there",
                      "Give each % an argument of the type that it names: %d an int, %f a float, "
                      "%zu a size_t.");
  });
}

}  // namespace warpgrade::vgpu
