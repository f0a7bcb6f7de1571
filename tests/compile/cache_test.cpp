#include "compile/cache.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <chrono>
#include <csignal>

namespace warpgrade::compile {
namespace {

class Cache : public testing::Test {
 protected:
  static constexpr size_t kEntryBytes = 100'000;

  CacheEntry add(const std::string& key, char filling = 'x') const {
    CacheEntry draft = cache_.draft();
    write_file(draft->path() / "program", std::string(kEntryBytes, filling));
    cache_.publish(*draft, key);
    return draft;
  }

  static void make_older(const fs::path& folder, int hours) {
    fs::last_write_time(folder, fs::last_write_time(folder) - std::chrono::hours(hours));
  }

  std::vector<fs::path> drafts() const {
    std::vector<fs::path> found;
    for (const fs::path& entry : fs::directory_iterator(root_.path())) {
      if (entry.filename().string().starts_with("draft-")) found.push_back(entry);
    }
    return found;
  }

  const TempDir root_;
  const BuildCache cache_{root_.path(), kEntryBytes * 5 / 2};
};

TEST_F(Cache, FindsOnlyWhatIsWhole) {
  EXPECT_FALSE(cache_.find("a"));
  const fs::path program = add("a")->path() / "program";
  EXPECT_TRUE(cache_.find("a"));
  fs::resize_file(program, 10);
  EXPECT_FALSE(cache_.find("a"));
  add("a");
  EXPECT_TRUE(cache_.find("a"));
}

TEST_F(Cache, NeverReplacesAnEntryThatIsInUse) {
  const CacheEntry first = add("a", '1');
  {
    const CacheEntry second = add("a", '2');
    EXPECT_EQ(read_file(first->path() / "program")[0], '1');
    EXPECT_EQ(read_file(second->path() / "program")[0], '2');
  }
  EXPECT_TRUE(drafts().empty());
}

TEST_F(Cache, DropsTheLeastRecentlyUsedUnlessHeld) {
  const CacheEntry held = add("held");
  make_older(held->path(), 9);
  make_older(add("reused")->path(), 3);
  make_older(add("stale")->path(), 2);
  make_older(add("recent")->path(), 1);
  cache_.find("reused");
  cache_.trim();
  EXPECT_FALSE(cache_.find("stale"));
  for (const char* kept : {"held", "reused", "recent"}) EXPECT_TRUE(cache_.find(kept)) << kept;
}

TEST_F(Cache, ClearsUpAfterAKilledRun) {
  const auto die_while_building = [&] {
    const CacheEntry draft = cache_.draft();
    write_file(draft->path() / "program", "half");
    ::raise(SIGKILL);
  };
  EXPECT_EXIT(die_while_building(), testing::KilledBySignal(SIGKILL), "");
  const CacheEntry alive = cache_.draft();
  ASSERT_EQ(drafts().size(), 2);
  for (const fs::path& draft : drafts()) make_older(draft, 1);
  cache_.trim();
  EXPECT_EQ(drafts(), std::vector{alive->path()});
}

}  // namespace
}  // namespace warpgrade::compile
