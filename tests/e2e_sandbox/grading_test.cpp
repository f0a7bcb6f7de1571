// tests/sandbox shows what the sandbox holds back. These show that `grade` puts submissions in it.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sandbox/sandbox.h"
#include "support/grade.h"

namespace warpgrade::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class Grading : public testing::TestWithParam<sandbox::Mechanism> {
 protected:
  void SetUp() override {
    if (const std::string reason = sandbox::why_unavailable(GetParam()); !reason.empty()) {
      GTEST_SKIP() << reason;
    }
    workspace.environment["WARPGRADE_SANDBOX"] = sandbox::name_of(GetParam());
  }

  /// Grades a program for the power-search lab, which hands in out.txt.
  Outcome grade(const std::string& top_level, const std::string& body) const {
    workspace.write("power_search.cu",
                    fmt::format("#include <cstdio>\n#include <cstdlib>\n#include <unistd.h>\n"
                                "{}\nint main() {{ {} }}\n",
                                top_level, body));
    return workspace.grade_json({"power-search", "power_search.cu", "--case", "small"});
  }

  Workspace workspace;
  std::string answer = source_dir() / "expected/power-search/small/out.txt";
};
INSTANTIATE_TEST_SUITE_P(
    Sandbox, Grading, testing::Values(sandbox::Mechanism::bubblewrap, sandbox::Mechanism::landlock),
    [](const auto& test) { return std::string(sandbox::name_of(test.param)); });

TEST_P(Grading, TheCompilerCannotReadAnotherStudent) {
  const fs::path other = workspace.write("class/student-02/kernel.h", "#error copied-text\n");
  workspace.write("class/student-01/power_search.cu",
                  fmt::format("#include \"{}\"\nint main() {{}}\n", other.string()));
  const Json result = workspace.grade_json({"power-search", "--class", "class"}).submission();
  EXPECT_THAT(error_kinds(result), Contains("compile-error")) << result;
  EXPECT_THAT(result.dump(), Not(HasSubstr("copied-text")));
}

TEST_P(Grading, TheProgramReachesNoAnswerVariableOrOutsideFile) {
  ASSERT_TRUE(fs::exists(answer));
  workspace.environment["COURSE_TOKEN"] = "secret";
  const fs::path planted = workspace.path() / "planted";
  const Outcome outcome = grade(
      "",
      fmt::format(
          R"(fopen("{}", "w"); return fopen("{}", "r") || getenv("COURSE_TOKEN") ? 41 : tmpfile() ? 40 : 42;)",
          planted.string(), answer));
  EXPECT_THAT(outcome.out, HasSubstr("exited with status 40")) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr(fmt::format("\"{}\"", sandbox::name_of(GetParam()))));
  EXPECT_FALSE(fs::exists(planted));
}

TEST_P(Grading, AnOutputThatLinksToTheAnswerEarnsNothing) {
  const Outcome outcome = grade("", fmt::format(R"(return symlink("{}", "out.txt");)", answer));
  EXPECT_THAT(error_kinds(outcome.submission()), Contains("no-output")) << outcome;
  EXPECT_EQ(outcome.submission()["score"], 0);
}

TEST_P(Grading, AFloodIsTheStudentsFaultAndIsNamed) {
  const Outcome outcome = grade("", "for (int i = 0; i < 7; ++i) fork(); pause();");
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("ran more than 64 processes at once"));
}

TEST(WithNoSandbox, AClassIsRefusedAndOneFileOnlyWarns) {
  Workspace workspace;
  workspace.environment["WARPGRADE_SANDBOX"] = "none";
  const fs::path file = workspace.write("class/student-01/power_search.cu", "int main() {}\n");
  const Outcome refused = workspace.grade_json({"power-search", "--class", "class"});
  EXPECT_EQ(refused.status, 2) << refused;
  EXPECT_THAT(refused.err, HasSubstr("--no-sandbox"));

  const Outcome warned = workspace.grade_json({"power-search", file, "--case", "small"});
  EXPECT_EQ(warned.status, 1) << warned;
  EXPECT_THAT(warned.err, HasSubstr("sandbox"));
}

}  // namespace
}  // namespace warpgrade::test
