#pragma once

// Test programs that hold many faults, each with a correct twin. `PROGRAM NAME faulty|correct` runs
// the case that begins `CASE(NAME`. The nth comment of this form belongs to the nth case, and
// stands above the line that its one finding must name:
//
//   // error shared-race: words of the message
//
// It may go on with " => " and words of the hint. The twin then does what they say.

#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "support/grade.h"

namespace warpgrade::test {

struct FaultCase {
  fs::path file;
  std::string name;
  std::string severity;
  std::string kind;
  std::string words;
  std::string hint;
  int line = 0;
  int devices = 1;
};

inline std::ostream& operator<<(std::ostream& stream, const FaultCase& each) {
  return stream << each.name;
}

inline std::vector<FaultCase> read_fault_cases(const fs::path& file, int devices = 1) {
  std::vector<FaultCase> cases;
  Words names;
  std::istringstream source(read_file(file));
  int number = 0;
  for (std::string line; std::getline(source, line);) {
    ++number;
    if (line.starts_with("CASE(")) names.push_back(line.substr(5, line.find_first_of(",)") - 5));
    std::istringstream words(line);
    std::string slashes;
    FaultCase each{.file = file, .line = number + 1, .devices = devices};
    words >> slashes >> each.severity >> each.kind >> std::ws;
    if (slashes != "//" || (each.severity != "error" && each.severity != "warning")) continue;
    each.kind.pop_back();
    std::getline(words, each.words);
    if (const size_t arrow = each.words.find(" => "); arrow != std::string::npos) {
      each.hint = each.words.substr(arrow + 4);
      each.words.resize(arrow);
    }
    cases.push_back(each);
  }
  for (size_t i = 0; i < names.size(); ++i) cases.at(i).name = names[i];
  return cases;
}

/// Those of each .cu file in a folder.
inline std::vector<FaultCase> read_fault_cases_in(const fs::path& folder) {
  std::vector<FaultCase> all;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (file.extension() == ".cu")
      std::ranges::copy(read_fault_cases(file), std::back_inserter(all));
  }
  return all;
}

inline Json findings_of(const FaultCase& each, const std::string& variant) {
  const Outcome outcome =
      Workspace().grade({"run", each.file, "--backend", "cpu", "--budget", "2000000", "--devices",
                         std::to_string(each.devices), "--json", "-", "--", each.name, variant});
  return outcome.submission().at("findings");
}

inline void expect_finding_only_for_the_fault(const FaultCase& expected) {
  EXPECT_EQ(findings_of(expected, "correct"), Json::array());

  const Json findings = findings_of(expected, "faulty");
  ASSERT_EQ(findings.size(), 1) << findings.dump(1);
  const Json& found = findings[0];
  EXPECT_EQ(found["kind"], expected.kind);
  EXPECT_EQ(found["severity"], expected.severity);
  EXPECT_EQ(found["file"], expected.file.filename().string());
  EXPECT_EQ(found["line"], expected.line);
  EXPECT_THAT(found["message"].get<std::string>(), testing::HasSubstr(expected.words));
  EXPECT_NE(found["hint"], "");
  EXPECT_THAT(found["hint"].get<std::string>(), testing::HasSubstr(expected.hint));
}

}  // namespace warpgrade::test
