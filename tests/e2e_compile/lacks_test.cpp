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
    EXPECT_THAT(finding["hint"].get<std::string>(), testing::Not(testing::HasSubstr("--set")));
  }
}

TEST(AWindow, ShowsThreeFramesWhoseKernelsAreChecked) {
  const fs::path file = source_dir() / "tests/e2e_compile/window.cu";
  const std::string source = read_file(file);
  for (const auto& [mistake, kind, status] :
       {std::tuple("nothing", "unsupported", 0), std::tuple("loop", "unsupported", 0),
        std::tuple("overrun", "out-of-bounds", 1), std::tuple("unmap", "api-error", 1),
        std::tuple("read", "unsupported", 3)}) {
    const Outcome outcome =
        Workspace().grade({"run", file, "--backend", "cpu", "--json", "-", "--", mistake});
    EXPECT_EQ(outcome.status, status) << outcome;
    const Json findings = outcome.submission().at("findings");
    const std::string before = source.substr(0, source.find(std::string("// ") + mistake));
    EXPECT_EQ(findings.at(0)["kind"], kind);
    EXPECT_EQ(findings.at(0)["line"], std::ranges::count(before, '\n') + 1);
    if (status != 0) continue;
    EXPECT_EQ(findings.size(), 1);
    EXPECT_THAT(outcome.err,
                testing::StartsWith(mistake == std::string("loop") ? "12 22 " : "12 22 32 "));
  }
}

}  // namespace
}  // namespace warpgrade::test
