#include "run/declarations.h"

#include <gtest/gtest.h>

namespace warpgrade::run {
namespace {

constexpr const char* kKernels = R"(__device__ void touch(float* tile) { tile[0] = 1; }
__global__ void first() {
  __shared__ float tile[size],
                   other[8];  // __shared__ int total;
  tile[0] = other[0];
}
__global__ void second() {
  __shared__ float tile[4];
  tile[0] = mask[0];
}
)";

Place declaration_for(const std::string& buffer, int used_at) {
  const Finding finding{.place = {"a.cu", used_at}, .buffer = BufferDescription{buffer}};
  model::Evidence evidence{
      .sources = {{"a.cu", kKernels}, {"a.h", "\r\n__constant__ int mask[3];\r\n"}},
      .cases = {{.findings = {finding}}}};
  locate_declarations(evidence);
  return evidence.cases[0].findings[0].buffer->allocated_at;
}

TEST(Declarations, AreTheOnesJustAboveTheFinding) {
  EXPECT_EQ(declaration_for("shared array 'tile'", 5), (Place{"a.cu", 3}));
  EXPECT_EQ(declaration_for("shared array 'tile'", 9), (Place{"a.cu", 8}));
}

TEST(Declarations, MayLieAnywhereIfThereIsOnlyOne) {
  EXPECT_EQ(declaration_for("shared array 'other'", 1), (Place{"a.cu", 4}));
  EXPECT_EQ(declaration_for("__constant__ variable 'mask'", 9), (Place{"a.h", 2}));
}

TEST(Declarations, AreNeverGuessed) {
  EXPECT_EQ(declaration_for("shared array 'tile'", 1), Place{});
  EXPECT_EQ(declaration_for("shared array 'total'", 5), Place{});
  EXPECT_EQ(declaration_for("shared array 'size'", 5), Place{});
  EXPECT_EQ(declaration_for("__device__ variable 'tile'", 5), Place{});
  EXPECT_EQ(declaration_for("device buffer", 5), Place{});
}

}  // namespace
}  // namespace warpgrade::run
