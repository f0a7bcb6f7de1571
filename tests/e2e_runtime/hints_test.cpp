#include <gmock/gmock.h>

#include "base/text.h"
#include "support/grade.h"

namespace warpgrade::test {
namespace {

fs::path hints_program() { return source_dir() / "tests/e2e_runtime/hints.cu"; }

Json findings_when(const std::string& variant) {
  return Workspace()
      .grade({"run", hints_program(), "--backend", "cpu", "--json", "-", "--", variant})
      .submission()
      .at("findings");
}

TEST(Hints, EachIsGivenForItsMistakeAndFollowingThemAllLeavesNoFinding) {
  EXPECT_EQ(findings_when("mended"), Json::array());

  const Json findings = findings_when("faulty");
  const std::string source = read_file(hints_program());
  const std::string_view marker = "// hint: ";
  int number = 0;
  for (const std::string_view line : split_lines(source)) {
    ++number;
    if (!trim(line).starts_with(marker)) continue;
    Words hints;
    for (const Json& finding : findings) {
      if (finding.value("line", 0) == number + 1) hints.push_back(finding.value("hint", ""));
    }
    EXPECT_THAT(hints, testing::Contains(testing::HasSubstr(trim(line).substr(marker.size()))))
        << "line " << number + 1;
  }
}

}  // namespace
}  // namespace warpgrade::test
