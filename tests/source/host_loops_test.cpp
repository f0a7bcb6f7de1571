#include "source/host_loops.h"

#include <gtest/gtest.h>

namespace warpgrade::source {
namespace {

TEST(HostLoops, AreNestedInPlaceOrThroughACall) {
  EXPECT_TRUE(has_nested_host_loops("void f() { for (;;) while (a) b(); }"));
  EXPECT_TRUE(has_nested_host_loops("int dot() { for (;;) {} } void f() { for (;;) { dot(); } }"));
  EXPECT_TRUE(has_nested_host_loops("__host__ __device__ void f() { for (;;) { for (;;) {} } }"));
  EXPECT_FALSE(has_nested_host_loops("void f() { for (;;) a(); for (;;) { b(); } while (c) {} }"));
  EXPECT_FALSE(has_nested_host_loops("__global__ void k() { for (;;) for (;;) {} } int main() {}"));
}

}  // namespace
}  // namespace warpgrade::source
