#include "store/folder_cache.h"

#include <gtest/gtest.h>

#include <chrono>
#include <functional>

namespace warpgrade::store {
namespace {

class Cache : public testing::Test {
 protected:
  static constexpr size_t kEntryBytes = 100'000;

  void add(const std::string& key, int hours_ago = 0) const {
    const Folder draft = FolderCache::draft();
    write_file(draft->path() / "in/program", key + std::string(kEntryBytes, 'x'));
    fs::permissions(draft->path() / "in/program", fs::perms::owner_all);
    cache_.publish(*draft, key);
    make_older(root_ / key, hours_ago);
  }

  static void make_older(const fs::path& folder, int hours) {
    fs::last_write_time(folder, fs::last_write_time(folder) - std::chrono::hours(hours));
  }

  const TempDir top_;
  const fs::path root_ = top_.path() / "cache";
  const FolderCache cache_{root_, kEntryBytes * 5 / 2};
};

TEST_F(Cache, FindsOnlyWhatIsWholeAndSparesWhatIsInUse) {
  const fs::path file = root_ / "a/in/program";
  for (const auto& damage : std::vector<std::function<void()>>{
           [&] { fs::resize_file(file, 10); },
           [&] { write_file(file, "a" + std::string(kEntryBytes, 'y')); },
           [&] { fs::permissions(file, fs::perms::owner_read); },
           [&] { write_file(root_ / "a/more", ""); }, [&] { fs::remove(file); },
           [&] { fs::remove_all(root_); },
           [&] { add("b"), fs::remove_all(root_ / "a"), fs::rename(root_ / "b", root_ / "a"); }}) {
    add("a");
    const Folder in_use = cache_.find("a");
    ASSERT_TRUE(in_use);
    damage();
    EXPECT_FALSE(cache_.find("a"));
    EXPECT_EQ(read_file(in_use->path() / "in/program"), "a" + std::string(kEntryBytes, 'x'));
  }
  EXPECT_EQ(fs::status(root_).permissions(), fs::perms::owner_all);
}

TEST_F(Cache, ALoanCountsOnlyIfTheEntryWasWholeAllAlong) {
  const auto damage = [&] { write_file(root_ / "a/in/program", "damaged"); };
  const auto lend = [&](const std::function<void()>& meanwhile) {
    return cache_.lend("a", [&](const fs::path&) { meanwhile(); });
  };
  EXPECT_FALSE(lend([] { FAIL() << "nothing is there to lend"; }));
  add("a");
  EXPECT_TRUE(lend([] {}));
  EXPECT_THROW(lend([] { throw std::runtime_error("its own fault"); }), std::runtime_error);
  EXPECT_FALSE(lend(damage));
  EXPECT_FALSE(lend([] { throw std::runtime_error("the damage's fault"); }));
  EXPECT_FALSE(lend([&] { add("a"); }));
  EXPECT_TRUE(lend([] {}));
  EXPECT_FALSE(lend([&] { fs::remove_all(root_); }));
}

TEST_F(Cache, DropsTheLeastRecentlyUsedAndWhatAKilledRunLeft) {
  add("reused", 3);
  add("stale", 2);
  add("recent", 1);
  for (const char* draft : {"abandoned", "growing"}) write_file(root_ / draft / "program", "half");
  make_older(root_ / "abandoned", 1);
  cache_.find("reused");
  cache_.trim();
  for (const char* gone : {"stale", "abandoned"}) EXPECT_FALSE(fs::exists(root_ / gone)) << gone;
  for (const char* kept : {"reused", "recent", "growing"})
    EXPECT_TRUE(fs::exists(root_ / kept)) << kept;
}

}  // namespace
}  // namespace warpgrade::store
