#include <gtest/gtest.h>

#include "base/files.h"
#include "fuzz/mutate.h"
#include "fuzz/ptx_properties.h"

namespace warpgrade::fuzz {
namespace {

TEST(PtxProperties, DamagedTextLoadsOrIsRefusedByName) {
  const std::string sample = read_file(WARPGRADE_SOURCE_DIR "/fuzz/seeds/ptx/sample.ptx");
  ASSERT_EQ(check_ptx(sample), 1);
  std::mt19937 random(1);
  constexpr int kRounds = 1500;
  int loaded = 0;
  for (int round = 0; round < kRounds; ++round) {
    ASSERT_NO_THROW(loaded += check_ptx(mutate(sample, random))) << "round " << round;
  }
  EXPECT_GT(loaded, 0);
  EXPECT_LT(loaded, kRounds);
}

}  // namespace
}  // namespace warpgrade::fuzz
