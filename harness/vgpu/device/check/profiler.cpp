#include "vgpu/device/check/profiler.h"

#include <algorithm>

#include "vgpu/device/core/vector_code.h"

namespace warpgrade::vgpu {
namespace {

constexpr uint32_t kSectorBytes = 32;
constexpr uint32_t kBanks = 32;
constexpr uint32_t kBankBytes = 4;

/// The distinct values of offset / 2^shift over the access's lanes.
class DistinctUnits {
 public:
  DistinctUnits(const Access& access, int shift) {
    // A small hash set: each slot holds a position in units_, plus one.
    std::array<uint8_t, 128> slots{};
    for (const int lane : EachLane{access.lanes}) {
      const uint32_t unit = access.offsets[lane] >> shift;
      uint32_t slot = unit * 0x9e3779b1 >> 25;
      while (slots[slot] != 0 && units_[slots[slot] - 1] != unit) slot = (slot + 1) % slots.size();
      if (slots[slot] != 0) continue;
      units_[count_++] = unit;
      slots[slot] = count_;
    }
  }

  std::span<const uint32_t> units() const { return {units_.data(), count_}; }

 private:
  std::array<uint32_t, kWarpSize> units_;
  uint32_t count_ = 0;
};

uint32_t bank_conflicts_of(const Access& access) {
  // An access wider than a bank takes several neighbouring banks at once, as if they were one.
  const uint32_t unit_bytes = std::max(access.size, kBankBytes);
  const uint32_t banks = kBanks * kBankBytes / unit_bytes;
  const DistinctUnits distinct(access, std::countr_zero(unit_bytes));
  std::array<uint8_t, kBanks> load{};
  uint32_t passes = 0;
  for (const uint32_t unit : distinct.units())
    passes = std::max<uint32_t>(passes, ++load[unit & (banks - 1)]);
  return passes - align_up(distinct.units().size(), banks) / banks;
}

[[gnu::always_inline]] inline bool follows_pattern(const uint32_t* pattern, const uint32_t* offsets,
                                                   uint32_t origin) {
  uint32_t difference = 0;
  for (int lane = 0; lane < kWarpSize; ++lane)
    difference |= pattern[lane] ^ (offsets[lane] - origin);
  return difference == 0;
}

void count_global(Counters& counters, const Access& access, uint32_t threads, AccessCost cost) {
  if (access.action == Action::load) {
    counters.global_loads += threads;
    counters.global_load_bytes += uint64_t{threads} * access.size;
    counters.global_load_requests += 1;
    counters.global_load_sectors += cost.sectors;
    counters.global_load_sectors_needed += cost.sectors_needed;
  } else if (access.action == Action::store) {
    counters.global_stores += threads;
    counters.global_store_bytes += uint64_t{threads} * access.size;
    counters.global_store_requests += 1;
    counters.global_store_sectors += cost.sectors;
    counters.global_store_sectors_needed += cost.sectors_needed;
  } else {
    counters.global_atomics += threads;
  }
}

void count_shared(Counters& counters, const Access& access, uint32_t threads, AccessCost cost) {
  (access.action == Action::load    ? counters.shared_loads
   : access.action == Action::store ? counters.shared_stores
                                    : counters.shared_atomics) += threads;
  counters.bank_conflicts += cost.bank_conflicts;
}

}  // namespace

[[gnu::noinline]] AccessCost cost_of(const Access& access) {
  if (access.region.space == Space::shared) return {.bank_conflicts = bank_conflicts_of(access)};
  if (access.action == Action::atomic) return {};
  const size_t bytes =
      DistinctUnits(access, std::countr_zero(access.size)).units().size() * access.size;
  return {
      static_cast<uint32_t>(DistinctUnits(access, std::countr_zero(kSectorBytes)).units().size()),
      static_cast<uint32_t>(align_up(bytes, kSectorBytes) / kSectorBytes)};
}

void Profiler::begin_launch(const Launch& launch) {
  auto tally = std::ranges::find(kernels_, &launch.kernel, &KernelTally::kernel);
  if (tally == kernels_.end())
    tally = kernels_.insert(tally, {&launch.kernel, {launch.kernel.name}});
  current_ = &*tally;
  current_->sites.resize(launch.code.sites.size());
  KernelProfile& profile = current_->profile;
  ++profile.launches;
  profile.shared_bytes = std::max<uint64_t>(profile.shared_bytes, launch.shared_bytes);
}

void Profiler::end_launch(const Launch& launch) {
  current_->profile.instructions += launch.result.instructions;
}

void Profiler::on_block_start(const Context& context) {
  KernelProfile& profile = current_->profile;
  ++profile.blocks;
  profile.warps += context.block->warps.size();
  profile.threads += volume(context.launch.request.block);
}

void Profiler::on_access(const Access& access) {
  static const auto follows = best_version<&follows_pattern>();
  const Region& region = access.region;
  if (region.buffer != nullptr && region.buffer->kind == BufferKind::constant) return;
  SiteTally& tally = tally_for(access.instruction->site);
  const uint32_t unit = region.space == Space::shared ? kBankBytes : kSectorBytes;
  const uint32_t origin = access.offsets[first_lane(access.lanes)] & ~(unit - 1);
  if (!follows(tally.pattern.data(), access.offsets.data(), origin) ||
      tally.lanes != access.lanes || tally.space != region.space) {
    for (int lane = 0; lane < kWarpSize; ++lane)
      tally.pattern[lane] = access.offsets[lane] - origin;
    tally.lanes = access.lanes;
    tally.space = region.space;
    tally.threads = std::popcount(access.lanes);
    tally.cost = cost_of(access);
  }
  (region.space == Space::shared ? count_shared : count_global)(tally.counters, access,
                                                                tally.threads, tally.cost);
}

void Profiler::on_branch(const Context& context, const Instruction& branch, Mask lanes,
                         Mask taken) {
  if (!context.site(branch.site).is_source_branch) return;
  Counters& counters = tally_for(branch.site).counters;
  ++counters.branches;
  if (taken != 0 && taken != lanes) ++counters.divergent_branches;
}

std::vector<KernelProfile> Profiler::profiles(const Code& code) const {
  std::vector<KernelProfile> profiles;
  for (const KernelTally& kernel : kernels_) {
    KernelProfile& profile = profiles.emplace_back(kernel.profile);
    std::map<Place, Counters> lines;
    for (SiteId site = 0; site < kernel.sites.size(); ++site) {
      if (!kernel.sites[site]) continue;
      const Place& place = code.sites[site].place;
      profile.counters += kernel.sites[site]->counters;
      if (place.line != 0) lines[{place.file, place.line}] += kernel.sites[site]->counters;
    }
    for (const auto& [place, counters] : lines) profile.lines.push_back({place, counters});
  }
  return profiles;
}

Profiler::SiteTally& Profiler::tally_for(SiteId site) {
  std::unique_ptr<SiteTally>& tally = current_->sites[site];
  if (!tally) [[unlikely]]
    tally = std::make_unique<SiteTally>();
  return *tally;
}

}  // namespace warpgrade::vgpu
