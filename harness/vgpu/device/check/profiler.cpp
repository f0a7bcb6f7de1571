#include "vgpu/device/check/profiler.h"

#include <algorithm>
#include <utility>

#include "vgpu/device/core/read_group.h"

namespace warpgrade::vgpu {
namespace {

WarpAccess drawing_of(const Access& access, int line) {
  WarpAccess drawing{.space = access.region.space == Space::shared ? "shared" : "global",
                     .action = access.action == Action::load    ? "read"
                               : access.action == Action::store ? "write"
                                                                : "atomic",
                     .bytes = access.size,
                     .line = line};
  for (const int lane : EachLane{access.lanes}) {
    drawing.threads.push_back(lane);
    drawing.offsets.push_back(access.offsets[lane]);
  }
  return drawing;
}

}  // namespace

void Profiler::begin_launch(const Launch& launch) {
  auto kernel = std::ranges::find(kernels_, &launch.kernel, &KernelTally::kernel);
  if (kernel == kernels_.end())
    kernel = kernels_.insert(kernel, {&launch.kernel, {launch.kernel.name}});
  current_ = &*kernel;
  // Those of earlier launches come before every block of this one.
  for (auto& [site, worst] : current_->worst) worst.block = 0;
  tallies_.resize(2 * launch.code.sites.size());
  blocks_ = 0;
}

void Profiler::on_block_start(const Context& context) {
  ++blocks_;
  latest_block_ = context.block->number;
}

void Profiler::absorb(Profiler& other) {
  blocks_ += other.blocks_;
  for (const uint32_t index : other.in_use_) other.count_repeats(other.tallies_[index]);
  for (const uint32_t index : other.in_use_) {
    const Tally& more = other.tallies_[index];
    Tally& tally = tally_for(index / 2, index % 2 != 0, more.size, more.requests);
    tally.threads += more.threads;
    tally.sectors += more.sectors;
    tally.sectors_needed += more.sectors_needed;
    tally.conflicts += more.conflicts;
  }
  for (const auto& [site, theirs] : other.current_->worst) {
    WastefulAccess& worst = current_->worst[site];
    const bool is_earlier = worst.block > latest_block_ && theirs.block < worst.block;
    if (theirs.waste > worst.waste || (theirs.waste == worst.waste && is_earlier)) worst = theirs;
  }
}

void Profiler::on_access(const Access& access) {
  const Region& region = access.region;
  if (region.buffer != nullptr && region.buffer->kind == BufferKind::constant) return;
  count(access, 1);
}

void Profiler::count(const Access& access, uint64_t times) {
  const bool is_shared = access.region.space == Space::shared;
  const AccessCost cost =
      access.pattern == nullptr ? cost_of(access) : known_cost(access, is_shared);
  Tally& tally = tally_for(access.instruction->site, is_shared, access.size, times);
  tally.threads += times * cost.threads;
  if (is_shared) {
    tally.conflicts += times * cost.bank_conflicts;
  } else {
    tally.sectors += times * cost.sectors;
    tally.sectors_needed += times * cost.sectors_needed;
  }
  const uint32_t waste = cost.bank_conflicts + cost.sectors - cost.sectors_needed;
  if (waste > tally.most_waste) [[unlikely]]
    note_waste(tally, access, waste);
}

[[gnu::noinline]] void Profiler::note_waste(Tally& tally, const Access& access, uint32_t waste) {
  tally.most_waste = waste;
  WastefulAccess& worst = current_->worst[access.instruction->site];
  if (waste > worst.waste) worst = {waste, latest_block_, access};
}

/// Whole words conflict alike wherever in shared memory their pattern lies.
void Profiler::on_read_group(const Access& first) {
  Tally& tally = tallies_[2 * first.instruction->site + 1];
  if (tally.pattern == first.pattern) return void(++tally.repeats);
  count_repeats(tally);
  tally.group = first.instruction;
  tally.pattern = first.pattern;
  Access access = first;
  for_each_in_group(access, [&](const Access& read) { count(read, 1); });
}

[[gnu::noinline]] void Profiler::count_repeats(Tally& tally) {
  if (tally.repeats == 0) return;
  const LanePattern& pattern = *tally.pattern;
  Access access{.offsets = pattern.deltas,
                .region = {Space::shared},
                .lanes = pattern.lanes,
                .size = pattern.size,
                .action = Action::load,
                .pattern = &pattern};
  for (access.instruction = tally.group; access.instruction != nullptr;
       access.instruction = next_in_group(*access.instruction))
    count(access, tally.repeats);
  tally.repeats = 0;
}

void Profiler::on_branch(const Context& context, const Instruction& branch, Mask lanes,
                         Mask taken) {
  if (!context.site(branch.site).is_source_branch) return;
  tally_for(branch.site, false, 0, 1).conflicts += taken != 0 && taken != lanes ? 1 : 0;
}

SiteCounters Profiler::end_launch(const Launch& launch) {
  for (const uint32_t index : in_use_) count_repeats(tallies_[index]);
  const uint64_t threads = volume(launch.request.block);
  KernelProfile& own = launch.result.figures;
  own = {.name = launch.kernel.name,
         .launches = 1,
         .blocks = blocks_,
         .warps = blocks_ * (align_up(threads, kWarpSize) / kWarpSize),
         .threads = blocks_ * threads,
         .instructions = launch.result.instructions,
         .shared_bytes = launch.shared_bytes};
  SiteCounters sites;
  for (const uint32_t index : std::exchange(in_use_, {})) {
    const Counters counters = counters_of(std::exchange(tallies_[index], {}),
                                          launch.code.sites[index / 2].action, index % 2 != 0);
    own.counters += counters;
    sites.emplace_back(index / 2, counters);
  }
  own.counters.thread_instructions = launch.thread_instructions;
  own.counters.busiest_warp_instructions = launch.busiest_warp_instructions;
  add_launch(launch.kernel, own, sites);
  return sites;
}

void Profiler::add_launch(const Kernel& kernel, const KernelProfile& own,
                          const SiteCounters& sites) {
  KernelTally& tally = *std::ranges::find(kernels_, &kernel, &KernelTally::kernel);
  for (const auto& [site, counters] : sites) tally.sites[site] += counters;
  KernelProfile& sum = tally.profile;
  sum.launches += 1;
  sum.blocks += own.blocks;
  sum.warps += own.warps;
  sum.threads += own.threads;
  sum.instructions += own.instructions;
  sum.shared_bytes = std::max(sum.shared_bytes, own.shared_bytes);
  sum.counters += own.counters;
}

std::vector<KernelProfile> Profiler::profiles(const Code& code) const {
  std::vector<KernelProfile> profiles;
  for (const KernelTally& kernel : kernels_) {
    KernelProfile& profile = profiles.emplace_back(kernel.profile);
    std::map<Place, Counters> lines;
    for (const auto& [site, counters] : kernel.sites) {
      const Place& place = code.sites[site].place;
      if (place.line != 0) lines[{place.file, place.line}] += counters;
    }
    std::map<Place, const WastefulAccess*> worst;
    for (const auto& [site, each] : kernel.worst) {
      const WastefulAccess*& kept =
          worst[{code.sites[site].place.file, code.sites[site].place.line}];
      if (kept == nullptr || each.waste > kept->waste) kept = &each;
    }
    for (const auto& [place, counters] : lines) {
      LineCounters& line = profile.lines.emplace_back(LineCounters{place, counters});
      if (worst.contains(place)) line.worst = drawing_of(worst[place]->access, place.line);
    }
  }
  return profiles;
}

Profiler::Tally& Profiler::tally_for(SiteId site, bool is_shared, uint32_t size,
                                     uint64_t requests) {
  const uint32_t index = 2 * site + (is_shared ? 1 : 0);
  Tally& tally = tallies_[index];
  if (tally.requests == 0) [[unlikely]]
    open_tally(index, size);
  tally.requests += requests;
  return tally;
}

AccessCost Profiler::known_cost(const Access& access, bool is_shared) {
  const uint16_t id = access.pattern->id;
  const int kind = is_shared ? 0 : access.action == Action::atomic ? 1 : 2;
  if (id < costs_.size()) {
    const AccessCost cost = costs_[id][kind][access.lowest % kSectorBytes];
    if (cost.threads != 0) return cost;
  }
  return learn_cost(access, kind);
}

[[gnu::noinline]] AccessCost Profiler::learn_cost(const Access& access, int kind) {
  costs_.resize(std::max<size_t>(costs_.size(), access.pattern->id + 1));
  return costs_[access.pattern->id][kind][access.lowest % kSectorBytes] = cost_of(access);
}

[[gnu::noinline]] void Profiler::open_tally(uint32_t index, uint32_t size) {
  in_use_.push_back(index);
  tallies_[index].size = size;
}

Counters Profiler::counters_of(const Tally& tally, Action action, bool is_shared) {
  Counters counters;
  if (action == Action::other) {
    counters.branches = tally.requests;
    counters.divergent_branches = tally.conflicts;
  } else if (is_shared) {
    (action == Action::load    ? counters.shared_loads
     : action == Action::store ? counters.shared_stores
                               : counters.shared_atomics) = tally.threads;
    counters.bank_conflicts = tally.conflicts;
  } else if (action == Action::load) {
    counters.global_loads = tally.threads;
    counters.global_load_bytes = tally.threads * tally.size;
    counters.global_load_requests = tally.requests;
    counters.global_load_sectors = tally.sectors;
    counters.global_load_sectors_needed = tally.sectors_needed;
  } else if (action == Action::store) {
    counters.global_stores = tally.threads;
    counters.global_store_bytes = tally.threads * tally.size;
    counters.global_store_requests = tally.requests;
    counters.global_store_sectors = tally.sectors;
    counters.global_store_sectors_needed = tally.sectors_needed;
  } else {
    counters.global_atomics = tally.threads;
  }
  return counters;
}

}  // namespace warpgrade::vgpu
