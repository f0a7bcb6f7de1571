#include "run/evidence_store.h"

#include <gtest/gtest.h>

#include <atomic>

#include "base/error.h"
#include "base/parallel.h"

namespace warpgrade::run {
namespace {

class Store : public ::testing::Test {
 protected:
  EvidenceStore::Found find(EvidenceStore& store,
                            const model::Evidence& evidence = {.built = true}) {
    return store.find_or_observe("key", [&] {
      ++runs_;
      return evidence;
    });
  }

  TempDir folder_;
  EvidenceStore store_{{folder_.path() / "a", folder_.path() / "b"}, true};
  std::atomic<int> runs_ = 0;
};

TEST_F(Store, IdenticalSubmissionsRunOnce) {
  parallel_for(8, 8, [&](size_t) { EXPECT_TRUE(find(store_).evidence.built); });
  EXPECT_EQ(runs_, 1);
}

TEST_F(Store, EitherFolderIsEnoughAndDamageIsRunAgain) {
  find(store_);
  fs::remove_all(folder_.path() / "a");
  EXPECT_TRUE(find(store_).reused);
  write_file(folder_.path() / "b/key.json", "{\"bui");
  EXPECT_FALSE(find(store_).reused);
}

TEST_F(Store, WithoutReuseItRunsAgain) {
  find(store_);
  EvidenceStore fresh({folder_.path() / "a"}, false);
  EXPECT_FALSE(find(fresh).reused);
}

TEST_F(Store, AFailureOfOursIsTriedAgainAndNeverStored) {
  EXPECT_FALSE(find(store_, {.failure = "the compiler is missing"}).evidence.failure.empty());
  EXPECT_EQ(runs_, 3);
  const auto killed_once = [&] { return model::Evidence{.failure = ++runs_ == 4 ? "killed" : ""}; };
  EXPECT_EQ(store_.find_or_observe("key", killed_once).evidence.failure, "");
  EXPECT_EQ(runs_, 5);
}

TEST_F(Store, IsPrivateAndBelievesNoChange) {
  find(store_);
  fs::remove_all(folder_.path() / "b");
  const fs::path file = folder_.path() / "a/key.json";
  EXPECT_EQ(fs::status(file).permissions(), fs::perms(0600));
  std::string text = read_file(file);
  write_file(file, text.replace(text.find("true"), 4, "false"));
  EXPECT_TRUE(find(store_).evidence.built);
}

}  // namespace
}  // namespace warpgrade::run
