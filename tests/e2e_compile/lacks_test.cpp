#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

TEST(WhatIsLacked, IsNamedOnlyWhenTheProgramReachesIt) {
  const fs::path file = source_dir() / "tests/e2e_compile/lacks.cu";
  const auto run = [&](const std::string& reach) {
    return Workspace().grade({"run", file, "--backend", "cpu", "--json", "-", "--", reach});
  };
  const Outcome unreached = run("nothing");
  EXPECT_EQ(unreached.submission().at("findings"), Json::array());
  EXPECT_THAT(unreached.err, testing::StartsWith("no error 7"));

  const std::string source = read_file(file);
  for (const auto& [reach, name] :
       std::map<std::string, std::string>{{"library", "'cudnnCreate' (cuDNN)"},
                                          {"call", "interoperation"},
                                          {"kernel", "'this_cluster'"}}) {
    const Json finding = run(reach).submission().at("findings").at(0);
    const std::string before = source.substr(0, source.find("// " + reach));
    EXPECT_EQ(finding["kind"], "unsupported");
    EXPECT_EQ(finding["line"], std::ranges::count(before, '\n') + 1);
    EXPECT_THAT(finding["message"].get<std::string>(), testing::HasSubstr(name));
  }
}

}  // namespace
}  // namespace warpgrade::test
