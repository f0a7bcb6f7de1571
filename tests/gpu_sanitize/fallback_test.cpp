#include <gmock/gmock.h>

#include "compile/toolchain.h"
#include "sandbox/sandbox.h"
#include "support/grade.h"

namespace warpgrade::test {
namespace {

TEST(GpuWithoutClang, TakesFindingsFromComputeSanitizer) {
  if (const auto missing = compile::missing_for(compile::Target::gpu)) GTEST_SKIP() << *missing;
  if (!compile::find_compute_sanitizer()) GTEST_SKIP() << "compute-sanitizer is not installed";
  if (sandbox::default_mechanism() == sandbox::Mechanism::landlock) {
    GTEST_SKIP() << "compute-sanitizer cannot attach under Landlock";
  }
  Workspace space;
  space.environment["WARPGRADE_CLANG"] = "none";
  const Outcome outcome = space.grade({"run", source_dir() / "tests/backend/faults.cu", "--backend",
                                       "gpu", "--json", "result.json", "--", "bad-calls"});
  const Json graded = Json::parse(space.read("result.json")).at("submissions").at(0);
  EXPECT_EQ(graded.at("findings_from"), "compute-sanitizer") << outcome;
  EXPECT_THAT(error_kinds(graded), testing::UnorderedElementsAre("bad-launch", "api-error"));
}

}  // namespace
}  // namespace warpgrade::test
