#include <gmock/gmock.h>

#include <sstream>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

/// A case of cases.cu, with the finding that its comment promises.
struct FaultCase {
  std::string name;
  std::string severity;
  std::string kind;
  std::string words;
  int line = 0;
};

std::ostream& operator<<(std::ostream& stream, const FaultCase& each) {
  return stream << each.name;
}

fs::path cases_file() { return source_dir() / "tests/e2e_runtime/cases.cu"; }

/// The nth such comment belongs to the nth case.
std::vector<FaultCase> read_cases() {
  std::vector<FaultCase> cases;
  Words names;
  std::istringstream source(read_file(cases_file()));
  int number = 0;
  for (std::string line; std::getline(source, line);) {
    ++number;
    if (line.starts_with("CASE(")) names.push_back(line.substr(5, line.find(')') - 5));
    std::istringstream words(line);
    std::string slashes;
    FaultCase each{.line = number + 1};
    words >> slashes >> each.severity >> each.kind >> std::ws;
    if (slashes != "//" || (each.severity != "error" && each.severity != "warning")) continue;
    each.kind.pop_back();
    std::getline(words, each.words);
    cases.push_back(each);
  }
  for (size_t i = 0; i < names.size(); ++i) cases.at(i).name = names[i];
  return cases;
}

Json findings_of(const std::string& name, const std::string& variant) {
  const Outcome outcome = Workspace().grade(
      {"run", cases_file(), "--backend", "cpu", "--json", "-", "--", name, variant});
  return outcome.submission().at("findings");
}

class RuntimeFinding : public testing::TestWithParam<FaultCase> {};

TEST_P(RuntimeFinding, IsMadeForTheFaultAndNotForItsTwin) {
  const FaultCase& expected = GetParam();
  EXPECT_EQ(findings_of(expected.name, "correct"), Json::array());

  const Json findings = findings_of(expected.name, "faulty");
  ASSERT_EQ(findings.size(), 1) << findings.dump(1);
  const Json& found = findings[0];
  EXPECT_EQ(found["kind"], expected.kind);
  EXPECT_EQ(found["severity"], expected.severity);
  EXPECT_EQ(found["file"], "cases.cu");
  EXPECT_EQ(found["line"], expected.line);
  EXPECT_THAT(found["message"].get<std::string>(), testing::HasSubstr(expected.words));
  EXPECT_NE(found["hint"], "");
}

INSTANTIATE_TEST_SUITE_P(Cases, RuntimeFinding, testing::ValuesIn(read_cases()),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace warpgrade::test
