// The vector code for whole warps, against the same work done a lane at a time.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "vgpu/device/isa/offsets.h"

namespace warpgrade::vgpu {
namespace {

constexpr int kSeeds = 2000;

void expect_offsets(const std::array<int64_t, kWarpSize>& wanted, uint64_t start, uint32_t last,
                    uint32_t size) {
  std::array<uint64_t, kWarpSize> addresses{};
  std::array<uint32_t, kWarpSize> expected{};
  Mask fitting = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const bool fits = wanted[lane] >= 0 && wanted[lane] <= last && wanted[lane] % size == 0;
    addresses[lane] = start + wanted[lane];
    expected[lane] = wanted[fits ? lane : 0];
    if (fits) fitting |= lane_bit(lane);
  }
  Access access{.region = {.size = last + size}, .size = size};
  best_offset_finder()(addresses.data(), kAllLanes, wanted[0], access);
  EXPECT_EQ(access.lanes, fitting);
  EXPECT_EQ(access.offsets, expected);
  EXPECT_EQ(access.lowest, std::ranges::min(expected));
  EXPECT_EQ(access.end, std::ranges::max(expected) + size);
}

TEST(WarpWide, OneStrayLaneIsLeftOutHoweverFarItStrays) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const uint32_t size = 1U << random() % 5;
    const uint32_t last = std::array{256U, 1U << 20, 3U << 30}[random() % 3];
    // A region may lie across a multiple of 2^32.
    const uint64_t start = (uint64_t{7} << 32) - random() % 3 * 128;
    std::array<int64_t, kWarpSize> wanted{};
    for (int64_t& offset : wanted) offset = static_cast<int64_t>(random() % (last / size)) * size;
    expect_offsets(wanted, start, last, size);
    const int lane = 1 + static_cast<int>(random() % 31);
    for (const int64_t stray : {int64_t{last}, int64_t{last} + size, -int64_t{size}, int64_t{1},
                                int64_t{1} << 31, int64_t{1} << 32, -(int64_t{1} << 32)}) {
      wanted[lane] = stray;
      expect_offsets(wanted, start, last, size);
    }
  }
}

/// The pattern of 4-byte accesses at `offset_of(lane)`, once it has been seen twice.
const LanePattern& pattern_of(PatternTable& table, Mask lanes, uint32_t (*offset_of)(int)) {
  LaneOffsets offsets;
  for (int lane = 0; lane < kWarpSize; ++lane)
    offsets[lane] = offset_of(has_lane(lanes, lane) ? lane : first_lane(lanes));
  PatternTable::Habit habit;
  table.recognise(habit, offsets, std::ranges::min(offsets), lanes, 4);
  return *table.recognise(habit, offsets, std::ranges::min(offsets), lanes, 4);
}

TEST(WarpWide, APatternKnowsItsShape) {
  PatternTable table;
  const LanePattern& tile = pattern_of(
      table, kAllLanes, [](int lane) -> uint32_t { return lane / 16 * 400 + lane % 16 * 4; });
  ASSERT_EQ(tile.pieces.size(), 2);
  EXPECT_EQ(tile.pieces[1].begin, 400);
  EXPECT_EQ(tile.span, 464);
  EXPECT_TRUE(tile.is_distinct && !tile.is_run && tile.eights == LanePattern::Eights::consecutive);
  const LanePattern& run = pattern_of(table, 0xf0, [](int lane) -> uint32_t { return lane * 4; });
  EXPECT_TRUE(run.is_run && run.span == 16 && run.eights == LanePattern::Eights::mixed);
  EXPECT_EQ(&run, &pattern_of(table, 0xf0, [](int lane) -> uint32_t { return 800 + lane * 4; }));
  const LanePattern& same = pattern_of(table, kAllLanes, [](int) { return 8U; });
  EXPECT_TRUE(!same.is_distinct && same.span == 4 && same.eights == LanePattern::Eights::same);
}

}  // namespace
}  // namespace warpgrade::vgpu
