#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

/// The parameter is the kind of vector code. A processor that lacks it takes the next best.
class CorrectIdioms : public testing::TestWithParam<std::string> {};

TEST_P(CorrectIdioms, GiveTheRightSumAndNoFinding) {
  Workspace workspace;
  workspace.environment["WARPGRADE_VECTOR"] = GetParam();
  const Outcome outcome = workspace.grade(
      {"run", source_dir() / "tests/e2e_engine/idioms.cu", "--backend", "cpu", "--json", "r.json"});
  std::string sums;
  for (int idiom = 0; idiom < 14; ++idiom) sums += "384 ";
  EXPECT_EQ(outcome.out, sums) << outcome;
  EXPECT_EQ(Json::parse(workspace.read("r.json"))["submissions"][0]["findings"], Json::array());
}

INSTANTIATE_TEST_SUITE_P(Vectors, CorrectIdioms, testing::Values("portable", "avx2", "avx512"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace warpgrade::test
