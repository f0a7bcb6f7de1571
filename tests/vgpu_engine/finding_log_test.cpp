#include "vgpu/device/core/finding_log.h"

#include <gtest/gtest.h>

namespace warpgrade::vgpu {
namespace {

Finding race_between(int line, int other) {
  return {.kind = Kind::shared_race, .place = {"a.cu", line}, .related = {{{"a.cu", other}}}};
}

TEST(FindingLog, KeepsARaceOnceWhicheverAccessCameFirst) {
  int announced = 0;
  FindingLog log([&](const Finding&) { ++announced; });
  log.add(race_between(3, 5));
  log.add(race_between(5, 3));
  log.add(race_between(3, 6));
  ASSERT_EQ(log.findings().size(), 2);
  EXPECT_EQ(log.findings()[0].count, 2);
  EXPECT_EQ(announced, 2);
}

}  // namespace
}  // namespace warpgrade::vgpu
