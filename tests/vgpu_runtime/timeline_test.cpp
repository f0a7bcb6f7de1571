#include "vgpu/device/server/timeline.h"

#include <gtest/gtest.h>

namespace warpgrade::vgpu::server {
namespace {

class TimelineTest : public testing::Test {
 protected:
  void add(Stream& stream, Touch touch) {
    timeline_.add(stream, "work", {"a.cu", ++line_}, {touch});
  }

  static constexpr Touch kRead{{0, 64}, Touch::read};
  static constexpr Touch kWrite{{0, 64}, Touch::write};
  static constexpr Touch kAtomic{{0, 64}, Touch::atomic};

  FindingLog log_;
  Timeline timeline_{log_};
  Stream& first_ = timeline_.create_stream(true);
  Stream& second_ = timeline_.create_stream(true);
  int line_ = 0;
};

TEST_F(TimelineTest, AWriteAndAReadInTwoStreamsClash) {
  add(first_, kWrite);
  add(second_, kRead);
  ASSERT_EQ(log_.findings().size(), 1);
  EXPECT_EQ(log_.findings()[0].severity, Severity::error);
  EXPECT_EQ(log_.findings()[0].related.at(0).place.line, 1);
}

TEST_F(TimelineTest, OnlyALargeStagedCopyIsSureToBeLate) {
  for (const uint64_t bytes : {64 << 10, 1 << 20}) {
    timeline_.host_waits_for_all();
    add(first_, {.range = {0, bytes}, .mode = Touch::write, .staged = true});
    add(second_, kRead);
  }
  EXPECT_EQ(log_.findings().at(0).severity, Severity::warning);
  EXPECT_EQ(log_.findings().at(1).severity, Severity::error);
}

TEST_F(TimelineTest, AStagedCopyMayArriveDuringASlowCall) {
  add(first_, {.range = {0, 1 << 20}, .mode = Touch::write, .staged = true});
  timeline_.host_lingers();
  add(second_, kRead);
  EXPECT_EQ(log_.findings().at(0).severity, Severity::warning);
}

TEST_F(TimelineTest, AtomicsDoNotClashWithEachOther) {
  add(first_, kAtomic);
  add(second_, kAtomic);
  EXPECT_TRUE(log_.findings().empty());
}

TEST_F(TimelineTest, ACopyThatChangesNothingIsOnlyAWarning) {
  add(first_, kRead);
  add(second_, {.range = {0, 64}, .mode = Touch::write, .changes = false});
  EXPECT_EQ(log_.findings().at(0).severity, Severity::warning);
}

TEST_F(TimelineTest, WorkInTheDefaultStreamOrdersTheOthers) {
  add(first_, kWrite);
  add(timeline_.default_stream(), {{64, 128}});
  add(second_, kRead);
  EXPECT_TRUE(log_.findings().empty());
}

TEST_F(TimelineTest, AnEventInTheDefaultStreamOrdersTheOthers) {
  add(first_, kWrite);
  timeline_.mark(timeline_.default_stream());
  add(second_, kRead);
  EXPECT_TRUE(log_.findings().empty());
}

TEST_F(TimelineTest, TheDefaultStreamFollowsWhatAnotherStreamWaitsFor) {
  Stream& apart = timeline_.create_stream(false);
  add(apart, kWrite);
  timeline_.wait(first_, timeline_.mark(apart));
  add(timeline_.default_stream(), kRead);
  EXPECT_TRUE(log_.findings().empty());
}

TEST_F(TimelineTest, WaitingForAPointLeavesLaterWorkPending) {
  add(first_, {.range = {0, 8}, .mode = Touch::write, .on_host = true});
  const StreamClock point = timeline_.mark(first_);
  add(first_, {.range = {8, 16}, .mode = Touch::write, .on_host = true});
  timeline_.host_waits(point);
  EXPECT_EQ(timeline_.clash_with_host({0, 4}, false), nullptr);
  EXPECT_NE(timeline_.clash_with_host({8, 12}, false), nullptr);
}

}  // namespace
}  // namespace warpgrade::vgpu::server
