#include "base/files.h"

#include <gmock/gmock.h>

#include "base/error.h"

namespace warpgrade {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, WriteCreatesFoldersAndLeavesNoDraft) {
  const TempDir folder;
  write_file(folder.path() / "a/b.txt", "old");
  write_file(folder.path() / "a/b.txt", std::string("n\0w", 3));
  EXPECT_EQ(read_file(folder.path() / "a/b.txt"), std::string("n\0w", 3));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path() / "a"), {}), 1);
}

TEST(Files, FailuresNameTheCause) {
  EXPECT_THAT([] { write_file("/dev/full", "x"); },
              ThrowsMessage<GraderFailure>(HasSubstr("No space left")));
  EXPECT_THAT([] { read_file("/no/such"); }, ThrowsMessage<GraderFailure>(HasSubstr("/no/such")));
}

TEST(Files, TempDirRemovesLockedFolders) {
  fs::path path;
  {
    const TempDir folder;
    path = folder.path();
    write_file(path / "locked/file", "x");
    fs::permissions(path / "locked", fs::perms::none);
  }
  EXPECT_FALSE(fs::exists(path));
}

}  // namespace
}  // namespace warpgrade
