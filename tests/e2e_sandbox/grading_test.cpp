// tests/sandbox shows what the sandbox holds back. These show that `grade` puts submissions in it.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>

#include <thread>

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

TEST_P(Grading, ASignalThatTheProgramSendsItselfIsItsCrash) {
  const Outcome outcome =
      grade("#include <csignal>\n__global__ void k() {}", "k<<<1, 1>>>(); raise(SIGTERM);");
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("tried to kill or stop itself"));
}

/// From now on, what this thread starts finds no Landlock.
void hide_landlock() {
  constexpr uint32_t kCreateRuleset = 444;
  std::array<sock_filter, 4> steps{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kCreateRuleset, 0, 1),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog program{steps.size(), steps.data()};
  ASSERT_EQ(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ASSERT_EQ(::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

TEST(WithNoSandbox, APersonIsAskedBeforeAnythingRuns) {
  Workspace workspace;
  fs::permissions(workspace.write("bin/bwrap", "#!/bin/sh\necho 'bwrap: no' >&2; exit 1\n"),
                  fs::perms::owner_all);
  workspace.environment["PATH"] = (workspace.path() / "bin:").string() + std::getenv("PATH");
  workspace.write("power_search.cu", "int main() {}\n");
  const int terminal = ::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (terminal < 0 || ::unlockpt(terminal) != 0) GTEST_SKIP() << "there are no terminals here";
  const auto status_after = [&](const std::string& answer) {
    EXPECT_EQ(::write(terminal, answer.data(), answer.size()), answer.size());
    const char* script =
        R"("$0" power-search power_search.cu --backend cpu --case small <"$1" 2>"$1")";
    return workspace.run({"sh", "-c", script, grade_path(), ::ptsname(terminal)}).status;
  };
  std::thread([&] {
    hide_landlock();
    EXPECT_EQ(status_after("\n"), 2);
    EXPECT_EQ(status_after("y\n"), 1);
  }).join();
  ::close(terminal);
}

TEST(WithNoSandbox, AClassIsRefusedAndOneFileRunsIfNoneIsNamed) {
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
