#include <gmock/gmock.h>

#include <set>

#include "base/text.h"
#include "support/grade.h"

namespace warpgrade::test {
namespace {

TEST(RaceSpellings, OnlyThoseThatCanChangeTheResultAreErrors) {
  const fs::path program = source_dir() / "tests/e2e_engine/race_spellings.cu";
  const Json graded = Workspace().grade_json({"run", program}).submission();
  std::set<int> accused;
  for (const Json& finding : graded.at("findings")) {
    EXPECT_THAT(finding.value("kind", ""), testing::EndsWith("-race")) << finding;
    if (finding.at("severity") == "error") accused.insert(finding.value("line", 0));
  }
  const std::string source = read_file(program);
  int number = 0;
  for (const std::string_view line : split_lines(source))
    EXPECT_EQ(accused.contains(++number), line.starts_with("HARMFUL(")) << line;
}

}  // namespace
}  // namespace warpgrade::test
