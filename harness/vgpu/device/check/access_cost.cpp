#include "vgpu/device/check/access_cost.h"

#include <algorithm>

#include "vgpu/device/core/vector_code.h"

namespace warpgrade::vgpu {
namespace {

constexpr uint32_t kBanks = 32;
constexpr uint32_t kBankBytes = 4;

/// The first lane with each distinct value of offset / 2^shift. Idle lanes repeat a busy one, so
/// they add no value. Comparing all pairs takes few vector instructions, and no branch.
[[gnu::always_inline]] inline Mask first_in_each_unit(const uint32_t* offsets, int shift) {
  constexpr int kGroup = 8;
  alignas(64) uint32_t units[kWarpSize];
  for (int lane = 0; lane < kWarpSize; ++lane) units[lane] = offsets[lane] >> shift;
  alignas(64) static constexpr auto kIndices = [] {
    std::array<int32_t, kWarpSize> indices{};
    for (int lane = 0; lane < kWarpSize; ++lane) indices[lane] = lane;
    return indices;
  }();
  alignas(64) uint32_t repeats[kWarpSize] = {};
#pragma GCC unroll 4
  for (int group = 0; group < kWarpSize; group += kGroup) {
    for (int earlier = group; earlier < group + kGroup; ++earlier) {
      const uint32_t unit = units[earlier];
#pragma GCC unroll 4
      for (int later = group; later < kWarpSize; later += kGroup) {
        for (int lane = later; lane < later + kGroup; ++lane) {
          const bool is_later = later != group || kIndices[lane] > earlier;
          repeats[lane] |= (units[lane] == unit) & is_later ? kAllLanes : 0;
        }
      }
    }
  }
  Mask firsts = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) firsts |= kLaneBits[lane] & ~repeats[lane];
  return firsts;
}

Mask distinct_units(const Access& access, uint32_t unit_bytes) {
  static const auto find = best_version<&first_in_each_unit>();
  return find(access.offsets.data(), std::countr_zero(unit_bytes));
}

uint8_t bank_conflicts_of(const Access& access) {
  // An access wider than a bank takes several neighbouring banks at once, as if they were one.
  const uint32_t unit_bytes = std::max(access.size, kBankBytes);
  const int shift = std::countr_zero(unit_bytes);
  const uint32_t banks = kBanks * kBankBytes >> shift;
  const Mask distinct = distinct_units(access, unit_bytes);
  std::array<uint8_t, kBanks> load{};
  uint8_t passes = 0;
  for (const int lane : EachLane{distinct})
    passes = std::max(passes, ++load[access.offsets[lane] >> shift & (banks - 1)]);
  return passes - ((std::popcount(distinct) + banks - 1) >> std::countr_zero(banks));
}

}  // namespace

[[gnu::noinline]] AccessCost cost_of(const Access& access) {
  AccessCost cost{static_cast<uint8_t>(std::popcount(access.lanes))};
  if (access.region.space == Space::shared) {
    cost.bank_conflicts = bank_conflicts_of(access);
  } else if (access.action != Action::atomic) {
    cost.sectors = std::popcount(distinct_units(access, kSectorBytes));
    const uint32_t values = cost.sectors == cost.threads
                                ? cost.threads
                                : std::popcount(distinct_units(access, access.size));
    cost.sectors_needed = align_up(values * access.size, kSectorBytes) / kSectorBytes;
  }
  return cost;
}

}  // namespace warpgrade::vgpu
