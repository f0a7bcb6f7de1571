#include "base/hash.h"

#include <gtest/gtest.h>

namespace warpgrade {
namespace {

TEST(Hasher, IsSha256OfLengthAndPart) {
  EXPECT_EQ(Hasher().add("abc").hex(),
            "aab5f9ae99b2e38fb462025c8f72f570c9c811705d2a4277dc855d7fa293fe97");
}

TEST(Hasher, TellsWherePartsEnd) {
  EXPECT_NE(Hasher().add("ab").add("c").hex(), Hasher().add("a").add("bc").hex());
}

}  // namespace
}  // namespace warpgrade
