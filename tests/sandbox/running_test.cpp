#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <future>

#include "sandbox/descriptor.h"
#include "sandbox/fixture.h"
#include "sandbox/interrupted.h"
#include "support/processes.h"

namespace warpgrade::sandbox {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Running : public UnderMechanism {};
INSTANTIATE_TEST_SUITE_P(Sandbox, Running, every_mechanism());

int processes_mentioning(const std::string& word) {
  int count = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    std::string line;
    std::getline(std::ifstream(entry.path() / "cmdline"), line);
    count += line.find(word) != std::string::npos;
  }
  return count;
}

pid_t descendant_named(const std::string& name) {
  for (const test::Process& process : test::descendants_of(::getpid())) {
    if (process.name == name) return process.id;
  }
  return 0;
}

template <class Condition>
bool eventually(Condition holds) {
  for (int attempt = 0; attempt < 3000 && !holds(); ++attempt) ::usleep(10'000);
  return holds();
}

TEST_P(Running, CarriesInputOutputErrorsAndTheChannel) {
  Command script = shell("cat; echo oops >&2; echo \"$WARPGRADE_CHANNEL $GIVEN\" >&3; exit 7");
  script.input = std::string(300'000, 'i');
  script.environment = {{"GIVEN", "a value"}};
  script.channel = true;
  const Outcome outcome = run(script);
  EXPECT_EQ(outcome.output, script.input);
  EXPECT_EQ(outcome.errors, "oops\n");
  EXPECT_EQ(outcome.channel, "3 a value\n");
  EXPECT_EQ(outcome.mechanism, GetParam());
  EXPECT_EQ(describe_end(outcome, script.limits), "exited with status 7");
}

TEST_P(Running, MergesErrorsInOrderOrPassesOutputThrough) {
  Command script = shell("echo 1; echo 2 >&2; echo 3");
  script.merge_errors = true;
  EXPECT_EQ(run(script).output, "1\n2\n3\n");

  script = shell("echo through");
  script.pass_through = true;
  testing::internal::CaptureStdout();
  const Outcome outcome = run(script);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "through\n");
  EXPECT_EQ(outcome.output, "");
}

TEST_P(Running, TellsASignalFromAnExitStatusThatLooksLikeOne) {
  const Outcome aborted = run(subject("abort"));
  EXPECT_EQ(aborted.end, End::signalled);
  EXPECT_EQ(aborted.signal, SIGABRT);
  EXPECT_EQ(run(shell("exit 134")).end, End::exited);
}

TEST_P(Running, AKillFromOutsideIsNoVerdict) {
  for (const int signal : {SIGKILL, SIGTERM, SIGSTOP}) {
    Command sleeper = command({"sleep", "100"});
    sleeper.limits.idle_seconds = signal == SIGSTOP ? 1 : 100;
    auto running = std::async(std::launch::async, run, sleeper);
    pid_t victim = 0;
    ASSERT_TRUE(eventually([&] { return (victim = descendant_named("sleep")) != 0; }));
    ::kill(victim, signal);
    EXPECT_THROW(running.get(), GraderFailure) << signal;
  }
  if (GetParam() != Mechanism::none) {
    EXPECT_EQ(run(shell("kill -KILL $$")).signal, SIGSYS);
  }
}

TEST(Bubblewrap, KilledAsItStartsHangsNothing) {
  const TempDir folder;
  write_file(folder.path() / "bwrap",
             "#!/bin/sh\n/bin/sh -c '/bin/sleep 1000; :' \"$0\" &\nkill -KILL $$\n");
  fs::permissions(folder.path() / "bwrap", fs::perms::owner_all);
  const std::string path = std::getenv("PATH");
  ::setenv("PATH", folder.path().c_str(), 1);
  EXPECT_THROW(run({.arguments = {"/bin/true"},
                    .folder = folder.path(),
                    .mechanism = Mechanism::bubblewrap}),
               Interrupted);
  ::setenv("PATH", path.c_str(), 1);
  EXPECT_TRUE(eventually([&] { return processes_mentioning(folder.path()) == 0; }));
}

TEST(OtherUser, ReachesOnlyWhatItIsGiven) {
  if (const std::string reason = why_unavailable(Mechanism::user); !reason.empty()) {
    GTEST_SKIP() << reason;
  }
  const TempDir work;
  const TempDir given;
  const TempDir course;
  for (const TempDir* folder : {&given, &course}) write_file(folder->path() / "file", "text\n");
  hide(course.path());
  const Command script{
      .arguments = {"/bin/sh", "-c",
                    R"(cat $1/file $2/file >copy; echo >$1/file; [ $(id -u) != 0 ])", "sh",
                    given.path(), course.path()},
      .folder = work.path(),
      .readable = {given.path()},
      .mechanism = Mechanism::user};
  EXPECT_TRUE(run(script).succeeded());
  EXPECT_EQ(read_file(work.path() / "copy"), "text\n");
  EXPECT_EQ(read_file(given.path() / "file"), "text\n");
  fs::permissions(course.path(), fs::perms(0755));
  EXPECT_THAT([&] { run(script); }, ThrowsMessage<GraderFailure>(HasSubstr("could read")));
}

TEST_P(Running, AProgramThatCannotStartIsOurFailure) {
  EXPECT_THAT([&] { run(command({"./absent"})); },
              ThrowsMessage<GraderFailure>(HasSubstr("absent: No such file")));
  EXPECT_THAT([&] { run(command({"no-such-tool"})); },
              ThrowsMessage<GraderFailure>(HasSubstr("no-such-tool: it is not on the PATH")));
}

TEST_P(Running, FilesWrittenAreOursAndProgramsCanBeRun) {
  Command copy = shell("mkdir d && echo text > d/t && cat " SUBJECT " > p && chmod +x p");
  copy.readable = {SUBJECT};
  ASSERT_TRUE(run(copy).succeeded());
  struct stat status{};
  ASSERT_EQ(::stat((work / "d/t").c_str(), &status), 0);
  EXPECT_EQ(status.st_uid, ::geteuid());
  EXPECT_EQ(status.st_mode & S_IXUSR, 0U);
  EXPECT_EQ(run(command({"./p", "read", "d/t"})).output, "done");
}

TEST_P(Running, InheritsNoVariableOrDescriptor) {
  ::setenv("COURSE_TOKEN", "secret", 1);
  EXPECT_THAT(run(command({"env"})).output, testing::Not(HasSubstr("COURSE_TOKEN")));
  const Descriptor careless(::fcntl(STDERR_FILENO, F_DUPFD, 20));
  EXPECT_EQ(run(subject("descriptors")).output, "0 1 2 ");
}

TEST_P(Running, LeavesNoProcessBehind) {
  EXPECT_TRUE(run(subject("leave-child", top.path())).succeeded());
  EXPECT_EQ(processes_mentioning(top.path()), 0);
}

TEST_P(Running, NothingSurvivesTheGradersDeath) {
  const pid_t grader = ::fork();
  if (grader == 0) {
    ::setpgid(0, 0);
    ::setenv("TMPDIR", outside.c_str(), 1);
    Command sleeper = subject("sleep-with-child", top.path());
    sleeper.limits.idle_seconds = 100;
    EXPECT_NO_THROW(run(sleeper));
    ::_exit(0);
  }
  EXPECT_TRUE(eventually([&] { return fs::exists(work / "started"); }));
  EXPECT_GE(processes_mentioning(top.path()), 2);
  ::kill(-grader, SIGKILL);
  ::waitpid(grader, nullptr, 0);
  EXPECT_TRUE(eventually([&] { return processes_mentioning(top.path()) == 0; }));
}

TEST_P(Running, ManyThreadsKeepTheirOwnOutput) {
  std::vector<std::future<Outcome>> runs;
  runs.reserve(16);
  for (int i = 0; i < 16; ++i) {
    runs.push_back(std::async(std::launch::async, run, shell("echo " + std::to_string(i))));
  }
  for (int i = 0; i < 16; ++i) EXPECT_EQ(runs[i].get().output, std::to_string(i) + "\n");
}

TEST(RunTrusted, KeepsOurEnvironmentAndFolder) {
  ::setenv("FROM_US", "kept", 1);
  const Outcome outcome = run_trusted({.arguments = {"sh", "-c", "echo $FROM_US $ADDED; pwd -P"},
                                       .environment = {{"ADDED", "added"}}});
  EXPECT_EQ(outcome.output, "kept added\n" + fs::current_path().string() + "\n");
}

TEST(DefaultMechanism, CanBeForcedButNotMisspelt) {
  const char* before = std::getenv("WARPGRADE_SANDBOX");
  const std::string restored = before == nullptr ? "" : before;
  ::setenv("WARPGRADE_SANDBOX", "none", 1);
  EXPECT_EQ(default_mechanism(), Mechanism::none);
  ::setenv("WARPGRADE_SANDBOX", "landlok", 1);
  EXPECT_THAT(default_mechanism,
              ThrowsMessage<UsageError>(HasSubstr("must be bubblewrap, landlock")));
  ::setenv("WARPGRADE_SANDBOX", restored.c_str(), 1);
}

}  // namespace
}  // namespace warpgrade::sandbox
