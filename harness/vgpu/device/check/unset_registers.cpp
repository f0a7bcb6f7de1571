// UnsetTracker: how unset values pass from register to register.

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
  for (int i = 0; i < instruction.source_count; ++i)
    involved |= taint_of(context, instruction.sources[i]).lanes;
  for (int i = 0; i < instruction.result_count; ++i)
    involved |= taint_of(context, instruction.results[i]).lanes;
  if ((involved & lanes) == 0) return;
  const Taint taint = taint_of_result(context, instruction, lanes);
  for (int i = 0; i < instruction.result_count; ++i)
    set_taint(context, instruction.results[i], lanes, taint);
}

Taint UnsetTracker::taint_of_result(const Context& context, const Instruction& instruction,
                                    Mask lanes) const {
  const auto source = [&](int index) {
    return taint_of(context, instruction.sources[index]).only(lanes);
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
  set_taint(context, instruction.results[0], lanes, Taint::of(lanes, mark));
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
  set_taint(context, shuffle.results[0], lanes, received);
  set_taint(context, shuffle.results[1], lanes, {});
}

Mark UnsetTracker::mark_for_absent(const Context& context, SiteId id, int lane) {
  const auto [use, is_new] = shuffle_uses_.try_emplace(id);
  const Site& site = context.site(id);
  if (is_new) use->second = use_of_shuffle(reporter_.flow_of(site), site.statement);
  return origins_.of_absent_lane(id,
                                 zero_changes_result(use->second, context.exchange.values[lane]));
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

void UnsetTracker::report(const Context& context, const Taint& taint, Mask lanes, Sink sink,
                          SiteId site) {
  for (const int lane : EachLane{taint.lanes & lanes})
    origins_.report(context, taint.marks[lane], sink, site, lane);
}

}  // namespace warpgrade::vgpu
