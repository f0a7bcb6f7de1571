#include "vgpu/device/check/race_rules.h"

#include <fmt/core.h>

namespace warpgrade::vgpu {
namespace {

enum class Distance { same_warp, same_block, other_block };
enum class Ruling { allowed, race, same_value, stale_look, lockstep };

bool both_atomic(const Site& earlier, const Site& later) {
  return earlier.action == Action::atomic && later.action == Action::atomic;
}

Ruling rule_on(const Site& earlier, const Site& later, Distance distance, bool same_value) {
  if (both_atomic(earlier, later)) {
    const bool is_scoped = earlier.is_block_scoped || later.is_block_scoped;
    return is_scoped && distance == Distance::other_block ? Ruling::race : Ruling::allowed;
  }
  if (earlier.action == Action::atomic || later.action == Action::atomic) {
    const Site& plain = earlier.action == Action::atomic ? later : earlier;
    // A flag or lock is polled or cleared through volatile, and a swap rechecks what was read.
    const bool signals = plain.is_volatile || (plain.action == Action::load && plain.seeds_swap);
    if (signals) return Ruling::allowed;
    // A look to see whether the atomic is worth trying, after which the atomic's result decides.
    return plain.is_rechecked ? Ruling::stale_look : Ruling::race;
  }
  const bool both_volatile = earlier.is_volatile && later.is_volatile;
  // One thread sets a volatile flag, and another tests it or sets it too.
  if (both_volatile && (earlier.is_tested || later.is_tested || same_value)) return Ruling::allowed;
  if (same_value) return Ruling::same_value;
  // The old last-warp reduction. Lanes that write one cell at once are not that.
  const bool counts_on_lockstep = (earlier.is_volatile || later.is_volatile) && &earlier != &later;
  return distance == Distance::same_warp && counts_on_lockstep ? Ruling::lockstep : Ruling::race;
}

std::string hint_for_race(const Site& earlier, const Site& later, Distance distance) {
  if (both_atomic(earlier, later)) {
    return "A function such as atomicAdd_block is atomic only within one block. Leave off _block "
           "for a cell that several blocks update.";
  }
  const bool is_update = earlier.action != Action::atomic && later.action != Action::atomic &&
                         earlier.place.line == later.place.line;
  const Site& plain = earlier.action == Action::atomic ? later : earlier;
  if ((earlier.action == Action::atomic || later.action == Action::atomic) && plain.is_tested) {
    return "Another thread can change the cell between your test and your update. Decide from the "
           "value that the atomic returns, or do the test in a later kernel.";
  }
  if (distance == Distance::other_block) {
    return is_update
               ? "Blocks run in any order, and at the same time. If they all update this cell, "
                 "use an atomic such as atomicAdd; otherwise give each thread a cell of its own."
               : "__syncthreads() does not reach across blocks. Do the later step in a second "
                 "kernel, or make both accesses atomic. A flag or lock between blocks needs "
                 "__threadfence() before it is set or released.";
  }
  if (is_update) {
    return "If several threads update this cell, use an atomic such as atomicAdd. If each reads a "
           "neighbour's cell, read into a variable, call __syncthreads(), then write.";
  }
  return distance == Distance::same_warp
             ? "Even lanes of one warp do not run in step. Put __syncthreads() or __syncwarp() "
               "between the two accesses."
             : "Put __syncthreads() between the two accesses, where every thread of the block "
               "reaches it. A loop needs one before the data is used and one before it is "
               "overwritten.";
}

std::string hint_for(Ruling ruling, const Site& earlier, const Site& later, Distance distance) {
  if (ruling == Ruling::same_value)
    return "It does no harm here, but one thread could do the write.";
  if (ruling == Ruling::stale_look) {
    return "The value read may be out of date at once. That is safe only if what the atomic "
           "returns has the last word.";
  }
  if (ruling == Ruling::race) return hint_for_race(earlier, later, distance);
  return "Since Volta the lanes of a warp need not run in step. Put __syncwarp() between the "
         "steps, or use __shfl_down_sync.";
}

Finding word_conflict(const Context& context, const SyncOrder& order, const Conflict& conflict,
                      Ruling ruling, Distance distance) {
  const Launch& launch = context.launch;
  const Access& access = conflict.access;
  const Site& earlier = context.site(conflict.earlier.site());
  const BufferDescription buffer = describe(launch, access.region);
  const uint32_t thread = context.warp->thread(conflict.lane);
  std::string other = name_thread(launch, conflict.earlier.thread());
  if (distance == Distance::same_warp) other += " of the same warp";
  if (distance == Distance::other_block)
    other += " of " + name_block(launch, order.block_of(conflict.earlier));
  const std::string_view consequence =
      ruling == Ruling::same_value ? "the value written is the same"
      : ruling == Ruling::lockstep ? "only the warp running in step keeps them in order"
                                   : "nothing decides which comes first";
  Finding finding =
      finding_at(context, access.instruction->site, thread,
                 fmt::format("{} {} element {} of {}, and {} {} it on line {}; {}",
                             name_thread(launch, thread), verb_for(access.action),
                             access.offsets[conflict.lane] / access.size, mention(buffer), other,
                             verb_for(earlier.action), earlier.place.line, consequence),
                 hint_for(ruling, earlier, context.site(access.instruction->site), distance));
  finding.related.push_back({place_of(context, conflict.earlier.site()),
                             fmt::format("{} {} it here", other, verb_for(earlier.action))});
  finding.buffer = buffer;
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
  const Ruling ruling =
      rule_on(context.site(earlier.site()), context.site(site), distance, conflict.same_value);
  if (ruling == Ruling::allowed) return;
  const Kind race =
      conflict.access.region.space == Space::shared ? Kind::shared_race : Kind::global_race;
  reporter.report(ruling == Ruling::lockstep ? Kind::warp_synchronous : race,
                  ruling == Ruling::race ? Severity::error : Severity::warning, site,
                  earlier.site(),
                  [&] { return word_conflict(context, order, conflict, ruling, distance); });
}

}  // namespace warpgrade::vgpu
