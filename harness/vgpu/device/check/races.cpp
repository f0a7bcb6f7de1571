#include "vgpu/device/check/races.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "vgpu/device/check/race_rules.h"
#include "vgpu/device/check/repeated_updates.h"
#include "vgpu/device/core/read_group.h"
#include "vgpu/device/core/vector_code.h"

namespace warpgrade::vgpu {
namespace {

using StoredBytes = std::array<std::byte, 32>;

StoredBytes bytes_stored_by(const Context& context, const Instruction& store, int lane) {
  StoredBytes bytes{};
  Row* rows = context.frame->rows.data();
  for (size_t i = 0; i < store.elements; ++i) {
    const Slot slot = store.sources[1 + i];
    const uint64_t value =
        store.element_bytes == 8 ? wides(rows, slot)[lane] : words(rows, slot)[lane];
    std::memcpy(bytes.data() + i * store.element_bytes, &value, store.element_bytes);
  }
  return bytes;
}

/// Whether `lane` is about to write what `earlier` wrote, in `size` bytes from `offset`.
bool writes_same_value(const Context& context, const Access& access, int lane, Stamp earlier,
                       uint32_t offset, uint32_t size) {
  const uint32_t within = offset - access.offsets[lane];
  const StoredBytes own = bytes_stored_by(context, *access.instruction, lane);
  const int other = static_cast<int>(earlier.thread() % kWarpSize);
  // A lower lane of this very store has not reached memory yet.
  const bool is_pending = earlier.site() == access.instruction->site && other < lane &&
                          has_lane(access.lanes, other) &&
                          access.offsets[other] == access.offsets[lane];
  const StoredBytes pending =
      is_pending ? bytes_stored_by(context, *access.instruction, other) : own;
  const std::byte* theirs = is_pending ? pending.data() + within : access.region.bytes + offset;
  return std::memcmp(own.data() + within, theirs, size) == 0;
}

/// The lanes of a store such as `cell = min(cell, x)` that leave their cells as they are.
Mask idle_rewrites(Reporter& reporter, const Context& context, const Access& access) {
  const Site& site = context.site(access.instruction->site);
  if (site.source == nullptr || !reporter.recall(site, site, [&] {
        return rewrites_own_cell(reporter.flow_of(site), site.statement);
      }))
    return 0;
  Mask idle = 0;
  for (const int lane : EachLane{access.lanes}) {
    const StoredBytes own = bytes_stored_by(context, *access.instruction, lane);
    if (std::memcmp(own.data(), access.region.bytes + access.offsets[lane], access.size) == 0)
      idle |= lane_bit(lane);
  }
  return idle;
}

/// Calls `visit(lane, cell)` for each cell that each lane touches.
template <class Visit>
[[gnu::always_inline]] inline void for_each_cell(const std::array<uint32_t, kWarpSize>& offsets,
                                                 Mask lanes, uint32_t size, int cell_shift,
                                                 Visit visit) {
  for (uint32_t part = 0; part < size >> cell_shift; ++part) {
    for (const int lane : EachLane{lanes}) visit(lane, (offsets[lane] >> cell_shift) + part);
  }
}

/// The commonest store: a whole warp fills neighbouring cells of one page, and nobody has touched
/// them since `stale_before`. Stamps them and returns true, or changes no stamp.
[[gnu::always_inline]] inline bool stamp_fresh_run(const Access& access, Shadow& shadow,
                                                   StampPool& pool, uint64_t stale_before,
                                                   Stamp first_thread) {
  const uint32_t cell = access.offsets[0] >> shadow.cell_shift;
  if (access.lanes != kAllLanes || access.size != 1U << shadow.cell_shift ||
      cell % kPageStamps + kWarpSize > kPageStamps)
    return false;
  uint32_t gaps = 0;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane)
    gaps |= access.offsets[lane] ^ (cell + lane) << shadow.cell_shift;
  if (gaps != 0) return false;
  Stamp* stamps = &shadow.writes.at(cell, pool);
  // The difference is negative for each stale stamp, and a sign is all that vector code must keep.
  uint64_t signs = ~uint64_t{0};
  for (int lane = 0; lane < kWarpSize; ++lane) signs &= stamps[lane].time() - stale_before;
  if (signs >> 63 == 0) return false;
  for (uint64_t lane = 0; lane < kWarpSize; ++lane) stamps[lane].bits = first_thread.bits + lane;
  return true;
}

}  // namespace

void RaceChecker::begin_launch() {
  order_.begin_launch();
  has_signalled_ = false;
  shared_.clear();
  global_.clear();
  shared_pool_.rewind();
  global_pool_.rewind();
}

void RaceChecker::on_block_start(const Context& context) {
  order_.on_block_start(*context.block);
  if (shared_.size() <= context.block->seat)
    shared_.emplace_back(context.launch.shared_arrays.size());
  forget_shared(context);
  // The seat's last block has finished.
  for (auto& [buffer, history] : global_)
    history.deferred.end_block(context.block->seat, has_signalled_);
}

void RaceChecker::on_barrier(const Context& context) {
  order_.on_barrier();
  forget_shared(context);
}

bool RaceChecker::kept_apart(std::span<const RaceChecker* const> checkers, const Buffer& buffer) {
  CellSet touched;
  CellSet changed;
  for (CellSet* bytes : {&touched, &changed}) bytes->open(buffer.size + kPaddingBytes);
  bool overlap = false;
  const auto compare = [&](uint32_t begin, uint32_t end, Action action) {
    overlap |= (action == Action::load ? changed : touched).has_any(begin, end);
  };
  const auto add = [&](uint32_t begin, uint32_t end, Action action) {
    touched.add(begin, end);
    if (action != Action::load) changed.add(begin, end);
  };
  for (const RaceChecker* checker : checkers) {
    const History* history = checker->global_.find(&buffer);
    if (history == nullptr) continue;
    if (!history->deferred.for_each_range(compare) || overlap) return false;
    if (checker != checkers.back()) history->deferred.for_each_range(add);
  }
  return true;
}

void RaceChecker::forget_shared(const Context& context) {
  for (History& history : shared_[context.block->seat]) {
    history.groups.clear();
    history.deferred.forget();
  }
}

void RaceChecker::on_access(const Context& context, const Access& access) {
  const Region& region = access.region;
  if (region.buffer != nullptr && region.buffer->kind == BufferKind::constant) return;
  const SiteId site = access.instruction->site;
  const bool is_shared = region.space == Space::shared;
  History& history = is_shared ? shared_[context.block->seat][region.array] : global_[access];
  if (!history.groups.empty()) note_groups(context, region, history);
  note(context, access, Stamp::of(order_.now(), site, context.warp->thread(0)), history);
  if (access.action == Action::atomic || context.site(site).is_volatile) {
    has_signalled_ |= !is_shared && access.action != Action::load;
    order_.on_signal(context, access);
  }
}

bool RaceChecker::on_read_group(const Context& context, const Access& first) {
  constexpr size_t kMostGroups = 1 << 12;
  History& history = shared_[context.block->seat][first.region.array];
  if (!history.deferred.has_only_reads() || history.groups.size() == kMostGroups) return false;
  history.groups.push_back({first.instruction, first.pattern, first.lowest,
                            Stamp::of(order_.now(), 0, context.warp->thread(0))});
  return true;
}

[[gnu::noinline]] void RaceChecker::note_groups(const Context& context, const Region& region,
                                                History& history) {
  for (const auto& [first, pattern, lowest, stamp] : history.groups) {
    Access access{pattern->deltas, first,        region, pattern->lanes,
                  pattern->size,   Action::load, lowest, lowest + pattern->span,
                  pattern};
    for (uint32_t& offset : access.offsets) offset += lowest;
    const Stamp when = stamp;
    for_each_in_group(access, [&](const Access& read) {
      note(context, read, Stamp::of(when.time(), read.instruction->site, when.thread()), history);
    });
  }
  history.groups.clear();
}

void RaceChecker::note(const Context& context, const Access& access, Stamp first_thread,
                       History& history) {
  using enum DeferredAccesses::Answer;
  const Instruction& instruction = *access.instruction;
  const bool is_shared = access.region.space == Space::shared;
  // These two kinds of atomic do more than pile up.
  const bool is_special =
      access.action == Action::atomic &&
      (instruction.may_poll || (!is_shared && context.site(instruction.site).is_block_scoped));
  const auto answer = is_special ? refused
                                 : history.deferred.offer(access, first_thread,
                                                          is_shared ? 0 : context.block->seat);
  if (answer != logged) [[unlikely]]
    check_exactly(context, access, first_thread, history, answer == log_is_full);
}

[[gnu::noinline]] void RaceChecker::check_exactly(const Context& context, const Access& access,
                                                  Stamp first_thread, History& history,
                                                  bool is_logged) {
  const Region& region = access.region;
  const bool is_shared = region.space == Space::shared;
  history.shadow.bytes = region.size;
  const Target target = is_shared ? Target{history.shadow, shared_pool_, order_.last_barrier(), 0}
                                  : Target{history.shadow, global_pool_, order_.launch_start(),
                                           order_.oldest_start()};
  if (!history.deferred.refuses_all()) {
    history.deferred.drain(is_shared ? 0 : context.block->seat,
                           [&](const Access& old, Stamp stamp) {
                             if (!is_shared) global_pool_.make_room();
                             remember(target, old, stamp);
                           });
  }
  if (is_logged) return;
  history.deferred.refuse_all();
  if (!is_shared) global_pool_.make_room();
  check(context, access, target, first_thread);
}

/// For an access that is known to race with no earlier one.
void RaceChecker::remember(const Target& target, const Access& access, Stamp first_thread) {
  Shadow& shadow = target.shadow;
  shadow.prepare(access.action, access.size, target.pool);
  if (access.action != Action::store) {
    return record(access.action == Action::load ? shadow.reads : shadow.atomics, target, access,
                  first_thread);
  }
  for_each_cell(access.offsets, access.lanes, access.size, shadow.cell_shift,
                [&](int lane, uint32_t cell) {
                  shadow.writes.at(cell, target.pool) = {first_thread.bits + lane};
                });
}

[[gnu::noinline]] void RaceChecker::check(const Context& context, const Access& access,
                                          const Target& target, Stamp first_thread) {
  Shadow& shadow = target.shadow;
  shadow.prepare(access.action, access.size, target.pool);
  Mask duplicates = 0;
  if (access.action == Action::store) {
    duplicates = record_writes(context, access, target, first_thread);
  } else {
    compare_with_writes(context, access, target);
  }
  PlanePair* own = access.action == Action::load     ? &shadow.reads
                   : access.action == Action::atomic ? &shadow.atomics
                                                     : nullptr;
  if (own == &shadow.atomics && access.region.space == Space::global)
    shadow.has_block_scoped_atomics |= context.site(access.instruction->site).is_block_scoped;
  const PlanePair* harmless =
      own == &shadow.atomics && shadow.has_block_scoped_atomics ? nullptr : own;
  for (PlanePair* pair : {&shadow.reads, &shadow.atomics}) {
    if (pair != harmless) compare_with(*pair, context, access, target, duplicates);
  }
  if (own == nullptr) return;
  if (access.action == Action::atomic && access.instruction->may_poll)
    forget_atomics(access, target);
  record(*own, target, access, first_thread);
}

/// A thread that uses what its atomic returns has seen the effect of all earlier ones. That is how
/// the last block to take a ticket knows that it may reset the counter.
void RaceChecker::forget_atomics(const Access& access, const Target& target) {
  PlanePair& atomics = target.shadow.atomics;
  for_each_cell(access.offsets, access.lanes, access.size, target.shadow.cell_shift,
                [&](int, uint32_t cell) { atomics.forget(cell, target.pool); });
}

template <class Visit>
void RaceChecker::for_each_unordered(Plane& plane, const Context& context, const Access& access,
                                     const Target& target, Visit visit) {
  if (plane.empty()) return;
  const uint64_t stale_before = target.stale_before;
  for_each_cell(
      access.offsets, access.lanes, access.size, target.shadow.cell_shift,
      [&](int lane, uint32_t cell) {
        const Stamp earlier = plane.get(cell, target.pool);
        if (earlier.time() < stale_before || order_.is_ordered(earlier, context.warp->thread(lane)))
          return;
        visit(lane, cell, earlier);
      });
}

void RaceChecker::compare_with_writes(const Context& context, const Access& access,
                                      const Target& target) {
  for_each_unordered(target.shadow.writes, context, access, target,
                     [&](int lane, uint32_t, Stamp earlier) {
                       report_conflict(reporter_, context, order_,
                                       {access, lane, earlier, earlier.is_duplicate()});
                     });
}

void RaceChecker::compare_with(PlanePair& pair, const Context& context, const Access& access,
                               const Target& target, Mask duplicates) {
  for (Plane* plane : {&pair.first, &pair.second}) {
    for_each_unordered(
        *plane, context, access, target, [&](int lane, uint32_t cell, Stamp earlier) {
          const bool hides_others = pair.first.get(cell, target.pool).hides_others();
          report_conflict(reporter_, context, order_,
                          {access, lane, earlier, has_lane(duplicates, lane), hides_others});
        });
  }
}

/// Returns the lanes that only write what another thread wrote, or what was there.
Mask RaceChecker::record_writes(const Context& context, const Access& access, const Target& target,
                                Stamp first_thread) {
  static const auto stamp_run = best_version<&stamp_fresh_run>();
  const Mask idle = idle_rewrites(reporter_, context, access);
  if (idle == 0 && stamp_run(access, target.shadow, target.pool, target.stale_before, first_thread))
    return 0;
  const int shift = target.shadow.cell_shift;
  const uint64_t stale_before = target.stale_before;
  // An idle rewrite must not hide an earlier write that another thread can still race with.
  const uint64_t settled_before =
      volume(context.launch.request.grid) == 1 ? order_.last_barrier() : stale_before;
  Mask duplicates = 0;
  for_each_cell(access.offsets, access.lanes, access.size, shift, [&](int lane, uint32_t cell) {
    Stamp& last = target.shadow.writes.at(cell, target.pool);
    const Stamp earlier = std::exchange(last, {first_thread.bits + lane});
    if (has_lane(idle, lane) && (earlier.is_duplicate() || earlier.time() < settled_before)) {
      last = last.as_duplicate();
      duplicates |= lane_bit(lane);
    }
    if (earlier.time() < stale_before || order_.is_ordered(earlier, context.warp->thread(lane)))
      return;
    const bool same = writes_same_value(context, access, lane, earlier, cell << shift, 1U << shift);
    if (same) {
      last = last.as_duplicate();
      duplicates |= lane_bit(lane);
    }
    report_conflict(reporter_, context, order_, {access, lane, earlier, same});
  });
  return duplicates;
}

void RaceChecker::record(PlanePair& pair, const Target& target, const Access& access,
                         Stamp first_thread) {
  const bool is_own_block = order_.is_from_this_block(first_thread);
  const uint64_t stale_before = target.stale_before;
  for_each_cell(access.offsets, access.lanes, access.size, target.shadow.cell_shift,
                [&](int lane, uint32_t cell) {
                  if (pair.is_settled(cell)) return;
                  const Stamp stamp{first_thread.bits + lane};
                  Stamp& first = pair.first.at(cell, target.pool);
                  if (first.time() < stale_before) {
                    first = stamp;
                  } else {
                    record_beside(first, stamp, is_own_block, pair, cell, target);
                  }
                });
}

[[gnu::always_inline]] inline void RaceChecker::record_beside(Stamp& first, Stamp stamp,
                                                              bool is_own_block, PlanePair& pair,
                                                              uint32_t cell, const Target& target) {
  const bool is_kept = first.time() < target.kept_before;
  // Whatever conflicts with an access also conflicts with one ordered after it.
  const bool supersedes =
      !is_kept && is_own_block && order_.is_ordered_by_barriers(first, stamp.thread());
  const bool hid_others = first.hides_others();
  const Stamp dropped =
      std::exchange(supersedes ? first : pair.second.at(cell, target.pool), stamp);
  if (!hid_others &&
      (dropped.time() < target.stale_before || order_.is_same_thread(dropped, stamp)))
    return;
  first = first.hiding_others();
  if (is_kept) pair.settle(cell);
}

}  // namespace warpgrade::vgpu
