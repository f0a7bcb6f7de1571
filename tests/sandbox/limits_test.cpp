#include "sandbox/fixture.h"
#include "sandbox/supervisor/meter.h"

namespace warpgrade::sandbox {
namespace {

class Floods : public UnderMechanism {
 protected:
  std::string ending(Command flood, const Limits& limits) {
    flood.limits = limits;
    flood.channel = true;
    last = run(flood);
    return describe_end(last, limits);
  }

  Outcome last;
};
INSTANTIATE_TEST_SUITE_P(Sandbox, Floods, every_mechanism());

TEST_P(Floods, Time) {
  EXPECT_EQ(ending(subject("spin"), {.cpu_seconds = 0.1}),
            "used more than 0.1 s of processor time");
  EXPECT_LT(last.cpu_seconds, 5);
  EXPECT_EQ(ending(subject("sleep", "20000"), {.idle_seconds = 0.1}),
            "slept or waited for more than 0.1 s");
  EXPECT_EQ(ending(subject("sleep", "200"), {.cpu_seconds = 0.1}), "exited with status 0");
  EXPECT_EQ(ending(shell("while :; do /bin/true; done"), {.cpu_seconds = 0.1}),
            "used more than 0.1 s of processor time");
}

TEST_P(Floods, Memory) {
  const Limits small{.memory_bytes = 16 * kMiB};
  EXPECT_EQ(ending(subject("memory", "32"), small), "used more than 16 MiB of memory");
  EXPECT_EQ(ending(subject("memory-in-children", "12"), small), "used more than 16 MiB of memory");
  EXPECT_EQ(ending(subject("reserve"), small), "exited with status 0");
  EXPECT_EQ(last.output, "done");
}

TEST_P(Floods, Output) {
  const Limits small{.output_bytes = 1024, .channel_bytes = kMiB};
  EXPECT_EQ(ending(subject("print", "1"), small), "printed more than 1 KiB");
  EXPECT_EQ(last.output, std::string(1024, 'x'));
  EXPECT_EQ(ending(subject("print", "2"), small), "printed more than 1 KiB");
  EXPECT_EQ(ending(subject("print", "3"), small),
            "handed in more than 1 MiB of results and log messages");
  EXPECT_EQ(ending(shell("printf 1234"), {.output_bytes = 4}), "exited with status 0");
  EXPECT_EQ(ending(shell("printf 12345"), {.output_bytes = 4}), "printed more than 4 bytes");
}

TEST_P(Floods, Files) {
  const Limits small{.disk_bytes = 4 * kMiB, .files = 100};
  EXPECT_EQ(ending(subject("big-file"), small), "wrote more than 4 MiB to files");
  EXPECT_EQ(ending(subject("many-megabytes"), small), "wrote more than 4 MiB to files");
  EXPECT_EQ(ending(subject("unlinked-files"), small), "wrote more than 4 MiB to files");
  EXPECT_EQ(ending(subject("many-files"), small), "made more than 100 files and folders");
  EXPECT_EQ(ending(shell("echo > new"), small), "exited with status 0") << "old files are free";
}

TEST_P(Floods, ProcessesAndThreads) {
  EXPECT_EQ(ending(subject("processes"), {}), "ran more than 64 processes at once");
  EXPECT_EQ(ending(subject("threads"), {.threads = 50}), "ran more than 50 host threads at once");
}

TEST(Meter, WaitingForACoreCostsNothing) {
  Meter meter({.cpu_seconds = 1, .idle_seconds = 1});
  const Census waiting{.cpu_seconds = 0.5, .activity = Activity::runnable};
  for (int look = 0; look < 5000; ++look) ASSERT_EQ(meter.add(waiting, 0.01), std::nullopt);
  EXPECT_FALSE(meter.starved());
  for (int look = 0; look < 50'000; ++look) ASSERT_EQ(meter.add(waiting, 0.01), std::nullopt);
  EXPECT_TRUE(meter.starved());
}

TEST(Meter, ASuspendedMachineIsNotASleepingProgram) {
  Meter meter({.idle_seconds = 1});
  EXPECT_EQ(meter.add({.activity = Activity::asleep}, 3600), std::nullopt);
}

TEST(Meter, AForkMayBrieflyShowMemoryTwice) {
  Meter meter({.memory_bytes = 100});
  const Census forked{.memory_bytes = 160, .largest_memory_bytes = 80};
  EXPECT_EQ(meter.add(forked, 0.01), std::nullopt);
  for (int look = 0; look < 100; ++look) meter.add(forked, 0.01);
  EXPECT_EQ(meter.add(forked, 0.01), End::memory_limit);
}

TEST(FindingKind, GroupsTheLimits) {
  EXPECT_EQ(finding_kind(End::idle_limit), Kind::timeout);
  EXPECT_EQ(finding_kind(End::process_limit), Kind::memory_limit);
  EXPECT_EQ(finding_kind(End::file_limit), Kind::output_limit);
  EXPECT_EQ(finding_kind(End::signalled), Kind::crash);
}

}  // namespace
}  // namespace warpgrade::sandbox
