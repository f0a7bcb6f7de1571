#include "source/unset_uploads.h"

#include <gtest/gtest.h>

namespace warpgrade::source {
namespace {

bool is_marked(const std::string& before, const std::string& after = "}") {
  const std::string text = before + " cudaMemcpy(f(d, e), &x, sizeof x, in); " + after;
  Edits edits(text);
  mark_unset_uploads(Tokens(text), edits);
  return !edits.empty();
}

TEST(UnsetUploads, AreLocalNumbersThatNothingElseHasNamed) {
  EXPECT_TRUE(is_marked("void f() { int x;"));
  EXPECT_TRUE(is_marked("void f() { g(); float y = h(1, 2), x[4][2], *d; g(&d, sizeof(x));"));
  for (const char* before :
       {"void f() { int x = 0;", "void f() { int x; g(&x);", "void f() { static int x;",
        "void f() { int* x;", "void f() { Thing x;", "void f(int x, int y) {", "int x; void f() {",
        "void f() { int y = g(1, x, 2);", "void f() { int y[2] = {1, x, 2};",
        "void f() { { int x; }", "void f() { for (int x;;)", "void f() { unsigned char a, x;"}) {
    EXPECT_FALSE(is_marked(before)) << before;
  }
  EXPECT_FALSE(is_marked("struct S { int x; void f() {", "} };"));
}

}  // namespace
}  // namespace warpgrade::source
