#include "vgpu/device/check/access_cost.h"

#include <gtest/gtest.h>

namespace warpgrade::vgpu {
namespace {

/// A whole warp loads `size` bytes each, `stride` bytes apart.
AccessCost cost_of_load(Space space, uint32_t size, uint32_t stride, uint32_t start = 0) {
  Access access{.region = {space}, .lanes = kAllLanes, .size = size, .action = Action::load};
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) access.offsets[lane] = start + lane * stride;
  return cost_of(access);
}

TEST(AccessCost, CountsTheSectorsTouchedAndThoseNeeded) {
  const auto sectors = [](uint32_t size, uint32_t stride, uint32_t start) {
    const AccessCost cost = cost_of_load(Space::global, size, stride, start);
    return std::pair<int, int>(cost.sectors, cost.sectors_needed);
  };
  EXPECT_EQ(sectors(4, 4, 0), std::pair(4, 4));
  EXPECT_EQ(sectors(4, 4, 4), std::pair(5, 4));
  EXPECT_EQ(sectors(4, 1024, 0), std::pair(32, 4));
  EXPECT_EQ(sectors(4, 1 << 18, 0), std::pair(32, 4)) << "these share slots of the table";
  EXPECT_EQ(sectors(4, 0, 0), std::pair(1, 1));
  EXPECT_EQ(sectors(16, 16, 0), std::pair(16, 16));
  EXPECT_EQ(sectors(1, 1, 0), std::pair(1, 1));
}

TEST(AccessCost, CountsPassesOverTheBanksBeyondTheFewest) {
  const auto conflicts = [](uint32_t size, uint32_t stride) {
    return cost_of_load(Space::shared, size, stride).bank_conflicts;
  };
  EXPECT_EQ(conflicts(4, 4), 0);
  EXPECT_EQ(conflicts(4, 0), 0);
  EXPECT_EQ(conflicts(4, 8), 1);
  EXPECT_EQ(conflicts(4, 32 * 4), 31);
  EXPECT_EQ(conflicts(4, 33 * 4), 0);
  EXPECT_EQ(conflicts(8, 8), 0);
  EXPECT_EQ(conflicts(1, 1), 0);
}

}  // namespace
}  // namespace warpgrade::vgpu
