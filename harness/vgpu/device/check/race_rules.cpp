#include "vgpu/device/check/race_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "vgpu/device/check/discarded_reads.h"
#include "vgpu/device/check/harmless_races.h"
#include "vgpu/device/check/library_code.h"
#include "vgpu/device/check/race_hints.h"
#include "vgpu/device/check/repeated_updates.h"

namespace warpgrade::vgpu {
namespace {

/// Only `race` is an error.
enum class Ruling {
  allowed,
  race,
  same_value,
  same_result,
  discarded,
  relaxation,
  stale_look,
  flag_reset,
  lockstep,
  no_fence_after,
  narrow_fence_after,
};

bool is_strong(const Site& site) { return site.is_volatile || site.action == Action::atomic; }

/// cuda::atomic's loads and stores are atomic too. Unlike volatile ones, they name an order.
bool is_atomic(const Site& site) {
  if (site.action == Action::atomic) return true;
  if (!site.is_volatile || site.source == nullptr) return false;
  const ptx::Statement& statement = site.source->body[site.statement];
  return has_modifier(statement, "relaxed") || has_modifier(statement, "acquire") ||
         has_modifier(statement, "release");
}

/// An atomic that only reads, such as atomicAdd(&flag, 0).
bool only_reads(Reporter& reporter, const Context& context, const Site& atomic) {
  return reporter.recall(atomic, atomic, [&] {
    const DataFlow& flow = reporter.flow_of(atomic);
    const ptx::Statement& statement = flow.at(atomic.statement);
    return (has_modifier(statement, "add") || has_modifier(statement, "or")) &&
           Evaluator(flow, context).value_of(statement.operands.back()) == 0;
  });
}

bool gives_same_result(Reporter& reporter, const Context& context, const RacingSites& race) {
  const Site& read = race.earlier.action == Action::load ? race.earlier : race.later;
  const Site& write = &read == &race.earlier ? race.later : race.earlier;
  return read.action == Action::load && read.source == write.source &&
         reporter.recall(read, write, [&] {
           return is_harmless_race(reporter.flow_of(read), context, read.statement,
                                   write.statement);
         });
}

/// The reader comes after another thread's whole update of the cell, and will do the same.
bool repeats_update(Reporter& reporter, const RacingSites& race) {
  const Site& write = race.earlier;
  const Site& read = race.later;
  return write.action == Action::store && read.action == Action::load &&
         read.source == write.source && reporter.recall(read, write, [&] {
           return only_repeats_update(reporter.flow_of(read), read.statement, write.statement);
         });
}

bool are_relaxations(Reporter& reporter, const RacingSites& race) {
  const auto fits = [&](const Site& site) {
    return site.action == Action::load || reporter.recall(site, site, [&] {
      return is_relaxation(reporter.flow_of(site), site.statement);
    });
  };
  return race.earlier.source == race.later.source && fits(race.earlier) && fits(race.later);
}

/// Several threads may write one value, but that does not help a reader who is none of them.
bool reader_needs_write(Reporter& reporter, const RacingSites& race) {
  const Site& write = race.earlier;
  const Site& read = race.later;
  return read.action == Action::load && race.distance != Distance::same_warp &&
         read.source == write.source && reporter.recall(read, write, [&] {
           const DataFlow& flow = reporter.flow_of(read);
           return !rewrites_own_cell(flow, write.statement) &&
                  may_skip_write(flow, read.statement, write.statement);
         });
}

bool may_lose_update(Reporter& reporter, const RacingSites& race) {
  const Site& write = race.later;
  return race.earlier.action == Action::store && write.action == Action::store &&
         reporter.recall(write, write, [&] {
           return merges_own_value(reporter.flow_of(write), write.statement);
         });
}

/// A write that a thread has waited for comes before whatever it then does to that very cell, even
/// with no fence (causality order, in section 8.9.5 of the PTX manual).
bool follows_wait_on_cell(Reporter& reporter, const Context& context, const RacingSites& race) {
  const Site& later = race.later;
  if (!is_strong(race.earlier) || race.earlier.action == Action::load || is_strong(later))
    return false;
  return reporter.recall(later, later, [&] {
    return std::ranges::any_of(context.launch.code.sites, [&](const Site& poll) {
      return poll.source == later.source && is_strong(poll) && poll.is_tested &&
             follows_wait(reporter.flow_of(later), poll.statement, later.statement);
    });
  });
}

Ruling rule_beside_atomic(Reporter& reporter, const Context& context, const RacingSites& race) {
  const Site& atomic = race.earlier.action == Action::atomic ? race.earlier : race.later;
  const Site& other = &atomic == &race.earlier ? race.later : race.earlier;
  // A flag is polled through volatile, and a swap rechecks what was read.
  if (other.action == Action::load && (other.is_volatile || other.seeds_swap))
    return Ruling::allowed;
  if (other.is_volatile) {
    // A lock is released, or a flag set, that way. A count would lose the updates before the store.
    if (atomic.is_swap || atomic.is_exchange || only_reads(reporter, context, atomic))
      return Ruling::allowed;
    return atomic.is_tested ? Ruling::flag_reset : Ruling::race;
  }
  if (gives_same_result(reporter, context, race)) return Ruling::same_result;
  // A look to see whether the atomic is worth trying, after which the atomic's result decides.
  return other.is_rechecked ? Ruling::stale_look : Ruling::race;
}

/// For accesses that nothing orders at all.
Ruling rule_on(Reporter& reporter, const Context& context, const RacingSites& race,
               bool same_value) {
  const auto& [earlier, later, distance, space] = race;
  if (is_atomic(earlier) && is_atomic(later)) {
    const bool is_scoped = earlier.is_block_scoped || later.is_block_scoped;
    return is_scoped && distance == Distance::other_block ? Ruling::race : Ruling::allowed;
  }
  if (follows_wait_on_cell(reporter, context, race)) return Ruling::allowed;
  if (earlier.action == Action::atomic || later.action == Action::atomic)
    return rule_beside_atomic(reporter, context, race);
  const bool both_volatile = earlier.is_volatile && later.is_volatile;
  // One thread sets a volatile flag, and another tests it or sets it too.
  if (both_volatile && (earlier.is_tested || later.is_tested || same_value)) return Ruling::allowed;
  if (gives_same_result(reporter, context, race)) return Ruling::same_result;
  if (same_value && !reader_needs_write(reporter, race) && !may_lose_update(reporter, race))
    return Ruling::same_value;
  if (repeats_update(reporter, race)) return Ruling::same_result;
  if (are_relaxations(reporter, race)) return Ruling::relaxation;
  // The old last-warp reduction. Lanes that write one cell at once are not that.
  const bool counts_on_lockstep = (earlier.is_volatile || later.is_volatile) && &earlier != &later;
  return distance == Distance::same_warp && counts_on_lockstep ? Ruling::lockstep : Ruling::race;
}

/// Unlike the other rulings, this one is for the very thread that reads.
bool reader_discards(Reporter& reporter, const Context& context, const SyncOrder& order,
                     const Conflict& conflict, const RacingSites& race) {
  const bool reads_first = race.earlier.action == Action::load;
  const Site& read = reads_first ? race.earlier : race.later;
  if (read.action != Action::load || conflict.hides_others) return false;
  const DataFlow& flow = reporter.flow_of(read);
  Evaluator reader = reads_first ? Evaluator(flow, context, conflict.earlier.thread(),
                                             order.block_of(conflict.earlier))
                                 : Evaluator(flow, context, context.warp->thread(conflict.lane));
  return reporter.recall(read, read, [&] {
    return may_discard_read(flow, reader, read.statement);
  }) && discards_read(flow, reader, read.statement);
}

/// What the manual does not promise, but GPUs mostly give, is no error.
Ruling soften(Ruling ruling, Order order, const Site& later) {
  if (order == Order::none) return ruling;
  if (order == Order::by_meeting) return Ruling::lockstep;
  // A strong access is never served from a stale cache, so it needs no fence before it.
  if (order == Order::full || is_strong(later)) return Ruling::allowed;
  return order == Order::narrowly_acquired ? Ruling::narrow_fence_after : Ruling::no_fence_after;
}

struct Verdict {
  std::string_view consequence;
  std::string_view hint;
};

Verdict verdict_for(Ruling ruling) {
  switch (ruling) {
    case Ruling::same_value:
      return {"the value written is the same",
              "If that is meant, one thread could do the write. If not, check the index."};
    case Ruling::same_result:
      return {"either order seems to give the same result",
              "A stale value here only repeats work. Use atomics for both accesses to be sure."};
    case Ruling::discarded:
      return {"the reading thread does not use the value",
              "Move the read inside the condition that decides whether it is needed."};
    case Ruling::relaxation:
      return {"an update may be lost until the next round",
              "That is safe only if the kernel runs again until nothing changes. With atomicMin or "
              "atomicMax, no update is lost."};
    case Ruling::stale_look:
      return {"the value read may be out of date at once",
              "That is safe only if what the atomic returns has the last word."};
    case Ruling::flag_reset:
      return {"updates that come before the store are lost",
              "Reset the counter before the launch, or only once every thread has updated it."};
    case Ruling::lockstep:
      return {"only the warp running in step keeps them in order",
              "Since Volta the lanes of a warp need not run in step, and shuffles and votes order "
              "no memory. Put __syncwarp() between the steps, or use __shfl_down_sync."};
    case Ruling::no_fence_after:
      return {"no fence follows taking the lock or seeing the flag, so the value may be stale",
              "Call __threadfence() after taking the lock or seeing the flag, before this line."};
    case Ruling::narrow_fence_after:
      return {"the fence after the lock or flag covers only this block, so the value may be stale",
              "Use __threadfence() in place of __threadfence_block()."};
    default:
      return {"nothing decides which comes first", ""};
  }
}

std::vector<WarpAccess> drawings_of(const Context& context, const SyncOrder& order,
                                    const Conflict& conflict) {
  const Access& access = conflict.access;
  WarpAccess later =
      start_drawing(context, access.instruction->site, access.region.space, access.size);
  for (const int lane : EachLane{access.lanes}) {
    later.threads.push_back(context.warp->thread(lane));
    later.offsets.push_back(access.offsets[lane]);
  }
  WarpAccess earlier =
      start_drawing(context, conflict.earlier.site(), access.region.space, access.size);
  earlier.block = order.block_of(conflict.earlier);
  earlier.threads = {conflict.earlier.thread()};
  earlier.offsets = {access.offsets[conflict.lane]};
  return {std::move(later), std::move(earlier)};
}

Finding word_conflict(Reporter& reporter, const Context& context, const SyncOrder& order,
                      const Conflict& conflict, const RacingSites& race, Ruling ruling) {
  const Distance distance = race.distance;
  const Launch& launch = context.launch;
  const Access& access = conflict.access;
  const Site& earlier = context.site(conflict.earlier.site());
  const BufferDescription buffer = describe(launch, access.region);
  const uint32_t thread = context.warp->thread(conflict.lane);
  std::string other = name_thread(launch, conflict.earlier.thread());
  if (distance == Distance::same_warp) other += " of the same warp";
  if (distance == Distance::other_block)
    other += " of " + name_block(launch, order.block_of(conflict.earlier));
  const Verdict verdict = verdict_for(ruling);
  std::string hint(verdict.hint);
  if (ruling == Ruling::same_value && ignores_block_index(reporter, race)) hint = kBlockIndexHint;
  if (ruling == Ruling::race) hint = hint_for_race(reporter, context, race);
  Finding finding =
      finding_at(context, access.instruction->site, thread,
                 fmt::format("{} {} element {} of {}, and {} {} it on line {}; {}",
                             name_thread(launch, thread), verb_for(access.action),
                             access.offsets[conflict.lane] / access.size, mention(buffer), other,
                             verb_for(earlier.action),
                             place_of(context, conflict.earlier.site()).line, verdict.consequence),
                 std::move(hint));
  finding.related.push_back({place_of(context, conflict.earlier.site()),
                             fmt::format("{} {} it here", other, verb_for(earlier.action))});
  finding.buffer = buffer;
  finding.accesses = drawings_of(context, order, conflict);
  return finding;
}

}  // namespace

void report_conflict(Reporter& reporter, const Context& context, const SyncOrder& order,
                     const Conflict& conflict) {
  const SiteId site = conflict.access.instruction->site;
  const Stamp earlier = conflict.earlier;
  const Distance distance = !order.is_from_this_block(earlier) ? Distance::other_block
                            : earlier.thread() / kWarpSize == context.warp->index
                                ? Distance::same_warp
                                : Distance::same_block;
  const RacingSites sites{context.site(earlier.site()), context.site(site), distance,
                          conflict.access.region.space};
  // Where a library's threads do not cooperate, a race is one between the student's ranges.
  if (is_library_code(sites.earlier) && is_library_code(sites.later) &&
      !context.launch.shared_arrays.empty())
    return;
  // Each holder of a lock releases it by a store, having read the store before.
  if (is_strong(sites.earlier) && sites.later.is_volatile &&
      sites.earlier.action == Action::store &&
      order.has_seen(context, conflict.access, conflict.lane, earlier)) {
    return;
  }
  Ruling ruling = rule_on(reporter, context, sites, conflict.same_value);
  if (ruling == Ruling::allowed) return;
  ruling =
      soften(ruling, order.weak_order(earlier, context.warp->thread(conflict.lane)), sites.later);
  if (ruling == Ruling::allowed) return;
  const Kind race =
      conflict.access.region.space == Space::shared ? Kind::shared_race : Kind::global_race;
  if (ruling == Ruling::race &&
      !reporter.has_reported(race, Severity::error, site, earlier.site()) &&
      reader_discards(reporter, context, order, conflict, sites)) {
    ruling = Ruling::discarded;
  }
  reporter.report(ruling == Ruling::lockstep ? Kind::warp_synchronous : race,
                  ruling == Ruling::race ? Severity::error : Severity::warning, site,
                  earlier.site(),
                  [&] { return word_conflict(reporter, context, order, conflict, sites, ruling); });
}

}  // namespace warpgrade::vgpu
