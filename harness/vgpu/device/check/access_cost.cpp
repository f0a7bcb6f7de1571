#include "vgpu/device/check/access_cost.h"

#include <algorithm>

namespace warpgrade::vgpu {
namespace {

constexpr uint32_t kBanks = 32;
constexpr uint32_t kBankBytes = 4;

/// The distinct values of offset / 2^shift. Idle lanes repeat a busy one, so they add none.
struct Units {
  std::array<uint32_t, kWarpSize> values;
  uint32_t count = 0;
};

Units distinct_units(const Access& access, uint32_t unit_bytes) {
  // Each lane signs its unit's slot, and the one whose name stays there speaks for the unit. Every
  // slot that is read has just been written, so the table needs no clearing.
  std::array<uint8_t, 1 << 14> signer;
  const int shift = std::countr_zero(unit_bytes);
  const auto unit_of = [&](int lane) { return access.offsets[lane] >> shift; };
#pragma GCC unroll 32
  for (int lane = 0; lane < kWarpSize; ++lane) signer[unit_of(lane) % signer.size()] = lane;
  Units units;
  uint32_t count = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const uint32_t unit = unit_of(lane);
    const int other = signer[unit % signer.size()];
    bool is_new = other == lane;
    if (unit_of(other) != unit) [[unlikely]]
      is_new = std::count(units.values.data(), units.values.data() + count, unit) == 0;
    units.values[count] = unit;
    count += is_new ? 1 : 0;
  }
  units.count = count;
  return units;
}

uint8_t bank_conflicts_of(const Access& access) {
  // An access wider than a bank takes several neighbouring banks at once, as if they were one.
  const uint32_t unit_bytes = std::max(access.size, kBankBytes);
  const uint32_t banks = kBanks * kBankBytes >> std::countr_zero(unit_bytes);
  const Units units = distinct_units(access, unit_bytes);
  std::array<uint32_t, kBanks> load{};
  for (uint32_t i = 0; i < units.count; ++i) ++load[units.values[i] & (banks - 1)];
  return std::ranges::max(load) - ((units.count + banks - 1) >> std::countr_zero(banks));
}

}  // namespace

[[gnu::noinline]] AccessCost cost_of(const Access& access) {
  AccessCost cost{static_cast<uint8_t>(std::popcount(access.lanes))};
  if (access.region.space == Space::shared) {
    cost.bank_conflicts = bank_conflicts_of(access);
  } else if (access.action != Action::atomic) {
    cost.sectors = distinct_units(access, kSectorBytes).count;
    const uint32_t values =
        cost.sectors == cost.threads ? cost.threads : distinct_units(access, access.size).count;
    cost.sectors_needed = align_up(values * access.size, kSectorBytes) / kSectorBytes;
  }
  return cost;
}

}  // namespace warpgrade::vgpu
