#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "vgpu/device/check/shadow.h"

namespace warpgrade::vgpu {
namespace {

constexpr uint32_t kWidth = 1000;
constexpr uint32_t kImageCells = 1024 * kWidth;

using StampOf = std::function<Stamp(uint32_t cell)>;

Stamp by_one_thread_each(uint32_t cell) { return Stamp::of(9 + cell / 256, 5, cell % 256); }
Stamp by_fours(uint32_t cell) { return by_one_thread_each(cell / 4); }
Stamp by_grid_stride(uint32_t cell) { return by_one_thread_each(cell % (40 * 256)); }

Stamp by_tiles(uint32_t cell) {
  const uint32_t x = cell % kWidth;
  const uint32_t y = cell / kWidth;
  return Stamp::of(9 + 3 * (y / 16 * 63 + x / 16), 5, y % 16 * 16 + x % 16);
}

Stamp by_an_unrolled_loop(uint32_t cell) { return Stamp::of(9, 5 + cell % 4 * 3, cell / kWidth); }

/// Stamps every cell, checks that each stamp is still there, and returns the bytes for each cell.
double bytes_per_cell(const StampOf& stamp_of) {
  StampPool pool;
  Plane plane;
  plane.open(kImageCells);
  for (uint32_t cell = 0; cell < kImageCells; ++cell) {
    if (cell % kWarpSize == 0) pool.make_room();
    plane.at(cell, pool) = stamp_of(cell);
  }
  uint32_t lost = 0;
  for (uint32_t cell = 0; cell < kImageCells; ++cell) {
    if (cell % kWarpSize == 0) pool.make_room();
    lost += plane.get(cell, pool).bits != stamp_of(cell).bits ? 1 : 0;
  }
  EXPECT_EQ(lost, 0);
  EXPECT_LT(pool.bytes(), 2 << 20);
  return static_cast<double>(plane.bytes()) / kImageCells;
}

TEST(RaceHistory, RegularAccessTakesAFractionOfAByteForEachCell) {
  for (const StampOf stamp_of :
       {by_one_thread_each, by_fours, by_grid_stride, by_tiles, by_an_unrolled_loop}) {
    EXPECT_LT(bytes_per_cell(stamp_of), 0.25);
  }
}

TEST(RaceHistory, PackingLosesNothing) {
  std::mt19937_64 random(1);
  for (const uint64_t variety : {1ULL, 2ULL, 5ULL, 100ULL, ~0ULL}) {
    std::array<Stamp, kPageStamps> stamps;
    std::array<Stamp, kPageStamps> unpacked;
    for (Stamp& stamp : stamps) stamp.bits = random() % variety * 0x1234'5678'9abc;
    PackedStamps(stamps).unpack(unpacked);
    EXPECT_TRUE(std::ranges::equal(stamps, unpacked, {}, &Stamp::bits, &Stamp::bits));
  }
}

TEST(RaceHistory, SplitCellsKeepTheirStamps) {
  constexpr uint32_t kSome = 300 * kPageStamps;
  StampPool pool;
  Plane plane;
  plane.open(kSome);
  for (uint32_t cell = 0; cell < kSome; ++cell) plane.at(cell, pool) = by_tiles(cell);
  pool.make_room();
  plane.split(2, pool);
  for (uint32_t cell = 0; cell < 4 * kSome; cell += 61) {
    pool.make_room();
    ASSERT_EQ(plane.get(cell, pool).bits, by_tiles(cell / 4).bits);
  }
}

}  // namespace
}  // namespace warpgrade::vgpu
