#include "store/working_copy.h"

#include <gmock/gmock.h>

namespace warpgrade::store {
namespace {

TEST(WorkingCopy, TheFolderGainsFilesAndLosesNone) {
  const TempDir top;
  const fs::path folder = fs::canonical(top.path()) / "work";
  for (const char* name :
       {"notes", "doomed", "sub/data", "../input", "../elsewhere/x", ".git/config"}) {
    write_file(folder / name, "mine");
  }
  fs::create_directory_symlink("../elsewhere", folder / "link");
  for (const std::string run : {"first", "second"}) {
    const WorkingCopy copy(folder, {folder.parent_path() / "input"});
    for (const char* name : {"sub/data", "../input", "link/x"}) {
      EXPECT_EQ(read_file(copy.path() / name), "mine");
    }
    EXPECT_EQ(copy.redirect("-o=" + (folder / "out").string()),
              "-o=" + (copy.path() / "out").string());
    for (const char* name : {"doomed", "link", ".git"}) fs::remove(copy.path() / name);
    for (const char* name : {"notes", "sub/out", "link/planted", ".git/hook"}) {
      write_file(copy.path() / name, run);
    }
    EXPECT_THAT(copy.save(), testing::Contains(testing::HasSubstr("notes.new")));
    EXPECT_EQ(read_file(folder / "sub/out"), run);
    EXPECT_EQ(read_file(folder / "notes.new"), run);
  }
  for (const char* name : {"notes", "doomed"}) EXPECT_EQ(read_file(folder / name), "mine");
  for (const char* name : {"link/planted", ".git/hook"}) EXPECT_FALSE(fs::exists(folder / name));
}

}  // namespace
}  // namespace warpgrade::store
