#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "sandbox/fixture.h"

namespace warpgrade::sandbox {
namespace {

using Status = OutputFile::Status;

TEST(ReadOutputFile, ReadsOnlyPlainFilesInsideTheFolder) {
  const TempDir top;
  const fs::path folder = top.path() / "work";
  write_file(top.path() / "answer", "secret");
  write_file(folder / "sub/out.txt", "12345");
  fs::create_symlink("../answer", folder / "link");
  fs::create_symlink("..", folder / "up");
  ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);

  EXPECT_EQ(read_output_file(folder, "./sub/out.txt", 5).contents, "12345");
  EXPECT_EQ(read_output_file(folder, "sub/out.txt", 4).status, Status::too_large);
  for (const char* name : {"absent", "sub/out.txt/more"}) {
    EXPECT_EQ(read_output_file(folder, name, 100).status, Status::missing) << name;
  }
  for (const char* name : {"link", "up/answer", "../answer", "pipe", "sub"}) {
    EXPECT_EQ(read_output_file(folder, name, 100).status, Status::not_regular) << name;
  }
}

class FullDisk : public UnderMechanism {};
INSTANTIATE_TEST_SUITE_P(Sandbox, FullDisk, every_mechanism());

TEST_P(FullDisk, IsOurFailureUnlessTheProgramPassedItsLimit) {
  if (::unshare(CLONE_NEWNS) != 0 || ::mount("", "/", "", MS_REC | MS_PRIVATE, nullptr) != 0 ||
      ::mount("small", work.c_str(), "tmpfs", 0, "size=2m") != 0) {
    GTEST_SKIP() << "making a small disk needs root";
  }
  const auto names_the_disk = testing::ThrowsMessage<GraderFailure>(testing::HasSubstr("is full"));
  EXPECT_TRUE(run(shell("echo No space left on device")).succeeded());
  EXPECT_THAT([&] { run(shell("cat /dev/zero > big; rm big; exit 1")); }, names_the_disk);
  EXPECT_THAT([&] { run(subject("big-file")); }, names_the_disk);
  fs::remove(work / "big");
  Command flood = subject("many-megabytes");
  flood.limits.disk_bytes = kMiB;
  EXPECT_EQ(run(flood).end, End::disk_limit);
  ::umount2(work.c_str(), MNT_DETACH);
}

}  // namespace
}  // namespace warpgrade::sandbox
