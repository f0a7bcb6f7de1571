// Deferring must never hide a race: random accesses, against a list of who touched each byte.

#include "vgpu/device/check/deferred_accesses.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace warpgrade::vgpu {
namespace {

using Answer = DeferredAccesses::Answer;

constexpr uint32_t kRegionBytes = 4096;

/// A byte, the block and thread that touched it, and how.
using Touch = std::tuple<uint32_t, uint64_t, Action>;

void add_touches(std::set<Touch>& touches, const Access& access, Stamp stamp) {
  for (const int lane : EachLane{access.lanes}) {
    for (uint32_t byte = 0; byte < access.size; ++byte) {
      touches.emplace(access.offsets[lane] + byte, stamp.time() << 10 | (stamp.thread() + lane),
                      access.action);
    }
  }
}

bool has_conflict(const std::set<Touch>& touches) {
  for (auto a = touches.begin(); a != touches.end(); ++a) {
    const auto [byte, thread, action] = *a;
    for (auto b = std::next(a); b != touches.end() && get<0>(*b) == byte; ++b) {
      if (get<1>(*b) != thread && (action == Action::store || get<2>(*b) != action)) return true;
    }
  }
  return false;
}

class Deferring : public testing::Test {
 protected:
  /// Each block has a time of its own, as in a launch.
  Answer offer(Action action, uint32_t block, uint32_t warp, uint32_t start, uint32_t size = 4,
               uint32_t stride = 1, Mask lanes = kAllLanes) {
    Access access{.region = {.size = kRegionBytes}, .lanes = lanes, .size = size, .action = action};
    for (int lane = 0; lane < kWarpSize; ++lane)
      access.offsets[lane] =
          start + (has_lane(lanes, lane) ? lane : first_lane(lanes)) * size * stride;
    access.lowest = std::ranges::min(access.offsets);
    PatternTable::Habit habit;
    if (uses_patterns)
      access.pattern = patterns.recognise(habit, access.offsets, access.lowest, lanes, size);
    const Stamp stamp = Stamp::of(block + 1, static_cast<SiteId>(action), warp * kWarpSize);
    const Answer answer = deferred.offer(access, stamp, 0);
    if (answer != Answer::refused) add_touches(offered, access, stamp);
    return answer;
  }

  void offer_at_random(std::mt19937& random) {
    const bool updates = random() % 8 == 0;
    for (uint32_t step = 0, block = 0; step < 10; ++step) {
      if (random() % 4 == 0) deferred.end_block(0, ++block % 2 == 0);
      const Action action = random() % 3 == 0 ? Action::store
                            : updates         ? Action::atomic
                                              : Action::load;
      const uint32_t warp = random() % 2;
      // Mostly the warp's own place, as in a right program.
      const uint32_t start = random() % 6 == 0 ? random() % 64 * 8 : (2 * block + warp) % 8 * 256;
      const uint32_t size = random() % 6 == 0 ? 1 << random() % 4 : 4;
      const uint32_t stride = random() % 6 == 0 ? random() % 3 : 1;
      const Mask lanes = random() % 4 == 0 ? 0xf0f : kAllLanes;
      if (offer(action, block, warp, start, size, stride, lanes) == Answer::refused) return;
    }
  }

  PatternTable patterns;
  bool uses_patterns = true;
  DeferredAccesses deferred;
  std::set<Touch> offered;
};

TEST_F(Deferring, WhatIsDeferredHasNoConflictAndIsNotLost) {
  for (int seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    deferred = {};
    offered.clear();
    uses_patterns = seed % 4 != 0;
    offer_at_random(random);
    ASSERT_FALSE(has_conflict(offered));
    std::set<Touch> drained;
    deferred.drain(0,
                   [&](const Access& access, Stamp stamp) { add_touches(drained, access, stamp); });
    ASSERT_TRUE(std::ranges::includes(offered, drained));
    // What is left out is a read or an atomic, and an earlier block's stands for it.
    for (const auto& [byte, thread, action] : offered) {
      const Touch& kept = *drained.lower_bound({byte, 0, Action::other});
      ASSERT_TRUE(drained.contains({byte, thread, action}) ||
                  (action != Action::store && get<0>(kept) == byte && get<2>(kept) == action));
    }
  }
}

TEST_F(Deferring, AnUpdateInPlaceStaysDeferred) {
  for (uint32_t block = 0; block < 4; ++block) {
    for (const Action action : {Action::load, Action::store, Action::load}) {
      for (uint32_t warp = 0; warp < 4; ++warp)
        ASSERT_EQ(offer(action, block, warp, (4 * block + warp) * 128), Answer::logged);
    }
    ASSERT_EQ(offer(Action::store, block, 0, 4 * block * 128, 4, 1, 0xff00), Answer::logged);
    deferred.end_block(0, false);
  }
  EXPECT_EQ(offer(Action::load, 4, 0, 0), Answer::refused);
}

}  // namespace
}  // namespace warpgrade::vgpu
