// UnsetTracker: how unset values pass from register to register.

#include <utility>

#include "vgpu/device/check/unset.h"

namespace warpgrade::vgpu {
namespace {

Mask lanes_at_zero(Row* rows, Slot slot) {
  Mask zero = 0;
  for (int lane = 0; lane < kWarpSize; ++lane)
    zero |= words(rows, slot)[lane] == 0 ? kLaneBits[lane] : 0;
  return zero;
}

/// The lanes in which this source alone decides the result.
Mask deciding_lanes(Dependence dependence, Row* rows, Slot slot) {
  if (dependence == Dependence::unless_zero) return lanes_at_zero(rows, slot);
  return dependence == Dependence::unless_true ? predicate(rows, slot) : ~predicate(rows, slot);
}

}  // namespace

void UnsetTracker::on_instruction(const Context& context, const Instruction& instruction,
                                  Mask lanes) {
  if (instruction.dependence == Dependence::shuffled) return;
  if (instruction.dependence == Dependence::memory) {
    report(context, taint_of(context, instruction.sources[0]), lanes, Sink::address,
           instruction.site);
    // An atomic's operand may share the result's row, and is still needed.
    if (instruction.source_count > 1) return;
  }
  Mask involved = 0;
  Mask partial = 0;
  for (int i = 0; i < instruction.source_count; ++i) {
    involved |= taint_of(context, instruction.sources[i]).lanes;
    partial |= taint_of(context, instruction.sources[i]).partial;
  }
  if ((partial & lanes) != 0 && instruction.is_pure() && instruction.dependence != Dependence::none)
    return follow_bits(context, instruction, lanes);
  for (int i = 0; i < instruction.result_count; ++i)
    involved |= taint_of(context, instruction.results[i]).lanes;
  if ((involved & lanes) == 0) return;
  const Taint taint = taint_of_result(context, instruction, lanes);
  for (int i = 0; i < instruction.result_count; ++i)
    set_taint(context, instruction.results[i], lanes, taint);
}

void UnsetTracker::follow_bits(const Context& context, const Instruction& instruction, Mask lanes) {
  SourceBits in_sources{};
  Taint changed;
  for (int i = 0; i < instruction.source_count; ++i) {
    const Taint& source = taint_of(context, instruction.sources[i]);
    changed = changed | source.only(source.partial);
    in_sources[i] = unset_bits_in(context, instruction.sources[i]);
  }
  const LaneBits unset = unset_bits_of_result(context, instruction, in_sources);
  for (const int lane : EachLane{changed.lanes}) {
    if (unset[lane] == 0) changed.set(lane, kSet);
  }
  const Slot result = instruction.results[0];
  changed.partial = context.frame->function->widths[result] == Width::predicate ? 0 : changed.lanes;
  set_taint(context, result, lanes, changed | taint_of_result(context, instruction, lanes), unset);
}

LaneBits UnsetTracker::unset_bits_in(const Context& context, Slot slot) const {
  LaneBits unset{};
  for (const int lane : EachLane{taint_of(context, slot).partial})
    unset[lane] = frames_[context.frame->id].unset_bits.at(slot)[lane];
  return unset;
}

Taint UnsetTracker::taint_as_number(const Context& context, Slot slot) const {
  Taint taint = taint_of(context, slot);
  for (const int lane : EachLane{std::exchange(taint.partial, 0)}) {
    if ((frames_[context.frame->id].unset_bits.at(slot)[lane] & 0xff) == 0) taint.set(lane, kSet);
  }
  return taint;
}

/// Of a pure instruction, it leaves out what follow_bits finds.
Taint UnsetTracker::taint_of_result(const Context& context, const Instruction& instruction,
                                    Mask lanes) const {
  const auto source = [&](int index) {
    const Taint& taint = taint_of(context, instruction.sources[index]);
    return taint.partial == 0 || instruction.is_pure()
               ? taint.only(lanes & ~taint.partial)
               : taint_as_number(context, instruction.sources[index]).only(lanes);
  };
  Taint any;
  for (int i = 0; i < instruction.source_count; ++i) any = any | source(i);
  if (any.lanes == 0) return any;
  Row* rows = context.frame->rows.data();
  Mask unset = any.lanes;
  switch (instruction.dependence) {
    case Dependence::all:
      return any;
    case Dependence::choice: {
      const Mask first = predicate(rows, instruction.sources[2]);
      return source(2) | source(0).only(first) | source(1).only(~first);
    }
    case Dependence::unless_false:
    case Dependence::unless_true:
    case Dependence::unless_zero:
      for (int i = 0; i < 2; ++i) {
        unset &=
            ~deciding_lanes(instruction.dependence, rows, instruction.sources[i]) | source(i).lanes;
      }
      return any.only(unset);
    case Dependence::packed:
      // The unset part may be padding, so only a value that is unset throughout counts.
      for (int i = 0; i < instruction.source_count; ++i) unset &= source(i).lanes;
      return any.only(unset);
    default:
      return {};
  }
}

void UnsetTracker::on_branch(const Context& context, const Instruction& branch, Mask lanes) {
  report(context, taint_of(context, branch.sources[0]), lanes, Sink::branch, branch.site);
}

void UnsetTracker::on_undefined(const Context& context, const Instruction& instruction,
                                Mask lanes) {
  const SiteId site = instruction.site;
  const Mark mark = context.site(site).undefined == Undefined::zero_divisor
                        ? origins_.of_zero_divisor(site)
                        : origins_.of_declaration(site);
  // A divisor that is zero only because it is unset keeps that cause.
  lanes &= ~taint_of(context, instruction.results[0]).lanes;
  Taint taint = Taint::of(lanes, mark);
  if (context.site(site).may_be_joined) taint.partial = lanes;
  LaneBits unset;
  unset.fill(UINT64_MAX);
  set_taint(context, instruction.results[0], lanes, taint, unset);
}

void UnsetTracker::on_shuffle(const Context& context, const Instruction& shuffle, Mask lanes,
                              const ShuffleSources& sources) {
  if (!context.frame->watched && context.exchange.present == kAllLanes) return;
  const Taint offered = taint_of(context, shuffle.sources[1]).only(lanes);
  Taint received;
  for (const int lane : EachLane{lanes}) {
    received.set(lane, has_lane(context.exchange.present, sources[lane])
                           ? offered.marks[sources[lane]]
                           : mark_for_absent(context, shuffle.site, lane));
  }
  LaneBits unset = unset_bits_in(context, shuffle.sources[1]);
  const LaneBits unset_offered = unset;
  for (const int lane : EachLane{offered.partial == 0 ? 0 : lanes}) {
    unset[lane] = unset_offered[sources[lane]];
    if (has_lane(offered.partial, sources[lane])) received.partial |= lane_bit(lane);
  }
  set_taint(context, shuffle.results[0], lanes, received, unset);
  set_taint(context, shuffle.results[1], lanes, {});
}

Mark UnsetTracker::mark_for_absent(const Context& context, SiteId id, int lane) {
  const auto [use, is_new] = shuffle_uses_.try_emplace(id);
  const Site& site = context.site(id);
  if (is_new) use->second = use_of_shuffle(reporter_.flow_of(site), site.statement);
  const auto own = static_cast<uint32_t>(context.exchange.values[lane]);
  return origins_.of_absent_lane(
      id, zero_changes_result(use->second, own, std::exchange(last_offers_[lane], own)));
}

void UnsetTracker::set_taint(const Context& context, Slot slot, Mask lanes, const Taint& taint) {
  FrameTaints& frame = frames_[context.frame->id];
  Taint& row = frame.rows[slot];
  if (((row.lanes | taint.lanes) & lanes) == 0) return;
  const bool was_tainted = row.lanes != 0;
  row = taint.only(lanes) | row.only(~lanes);
  frame.tainted_rows += static_cast<int>(row.lanes != 0) - static_cast<int>(was_tainted);
  context.frame->watched = frame.tainted_rows != 0;
}

void UnsetTracker::set_taint(const Context& context, Slot slot, Mask lanes, const Taint& taint,
                             const LaneBits& unset) {
  set_taint(context, slot, lanes, taint);
  for (const int lane : EachLane{taint.partial & lanes})
    frames_[context.frame->id].unset_bits[slot][lane] = unset[lane];
}

void UnsetTracker::report(const Context& context, const Taint& taint, Mask lanes, Sink sink,
                          SiteId site) {
  for (const int lane : EachLane{taint.lanes & lanes})
    origins_.report(context, taint.marks[lane], sink, site, lane);
}

}  // namespace warpgrade::vgpu
