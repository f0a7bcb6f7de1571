// The vector code for whole warps, against the same work done a lane at a time.

#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "vgpu/device/isa/gather.h"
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
  std::array<uint32_t, kWarpSize> offsets{};
  EXPECT_EQ(
      best_offset_finder()(addresses.data(), kAllLanes, wanted[0], last, size, offsets.data()),
      fitting);
  EXPECT_EQ(offsets, expected);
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

TEST(WarpWide, WordsAreGatheredUpToTheRegionsEnd) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<std::byte> bytes(4 + random() % 120);
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
    const uint32_t words = bytes.size() / 4;
    const uint32_t lowest = random() % words;
    Access access{.region = {Space::shared, static_cast<uint32_t>(bytes.size()), 0, bytes.data()},
                  .lanes = kAllLanes,
                  .size = 4};
    Row expected{};
    for (int lane = 0; lane < kWarpSize; ++lane) {
      access.offsets[lane] = 4 * (lowest + random() % (words - lowest));
      std::memcpy(&expected.lanes[lane], &bytes[access.offsets[lane]], 4);
    }
    Row got{};
    best_word_gather()(access, bytes.data(), got.lanes.data());
    EXPECT_EQ(got.lanes, expected.lanes);
  }
}

}  // namespace
}  // namespace warpgrade::vgpu
