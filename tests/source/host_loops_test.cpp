#include "source/host_loops.h"

#include <gtest/gtest.h>

namespace warpgrade::source {
namespace {

bool nests(std::string_view text) { return has_nested_host_loops(Tokens(text)); }

TEST(HostLoops, AreNestedInPlaceOrThroughACall) {
  EXPECT_TRUE(nests("void f() { for (;;) while (a) b(); }"));
  EXPECT_TRUE(nests("int dot() { for (;;) {} } void f() { for (;;) { dot(); } }"));
  EXPECT_TRUE(nests("__host__ __device__ void f() { for (;;) { for (;;) {} } }"));
  EXPECT_FALSE(nests("void f() { for (;;) a(); for (;;) { b(); } while (c) {} }"));
  EXPECT_FALSE(nests("__global__ void k() { for (;;) for (;;) {} } int main() {}"));
}

}  // namespace
}  // namespace warpgrade::source
