#include "vgpu/compiler/ir/instrument.h"

#include <gmock/gmock.h>

namespace warpgrade::vgpu {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string instrumented(const std::string& body) {
  return instrument_ir("define void @k(ptr %p, ptr %q) !dbg !1 {\n" + body + "  ret void\n}\n");
}

TEST(Instrument, PinsAccessesToMemoryButNotToLocals) {
  const std::string text = instrumented(
      "  %own = alloca i32, align 4\n"
      "  %v = load i32, ptr %p, align 4\n"
      "  store i32 %v, ptr %own, align 4\n");
  EXPECT_THAT(text, HasSubstr("%v = load volatile i32, ptr %p"));
  EXPECT_THAT(text, HasSubstr("store i32 %v, ptr %own"));
  EXPECT_THAT(text, Not(HasSubstr("wg.volatile")));
}

TEST(Instrument, RemembersWhatTheSourceMadeVolatile) {
  EXPECT_THAT(instrumented("  %v = load volatile i32, ptr %p, align 4\n"),
              HasSubstr("wg.volatile"));
}

TEST(Instrument, CopiesAStructInStepsOfItsAlignment) {
  const std::string text = instrumented(
      "  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 16 %q, i64 12, i1 false)\n");
  EXPECT_THAT(text, Not(HasSubstr("memcpy")));
  EXPECT_THAT(text, HasSubstr("getelementptr i8, ptr %p, i64 8"));
  EXPECT_THAT(text, Not(HasSubstr("i64 12")));
}

}  // namespace
}  // namespace warpgrade::vgpu
