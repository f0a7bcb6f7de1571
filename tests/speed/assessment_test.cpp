#include "backend/nvidia/speed/assessment.h"

#include <gmock/gmock.h>

namespace warpgrade::speed {
namespace {

using model::Verdict;

constexpr CardLimits kCard{.copy_bytes_per_second = 900e9,
                           .read_bytes_per_second = 1000e9,
                           .flops_per_second = 10e12,
                           .cache_bytes = 50e6};

/// At the card's limit it takes 1 ms.
lab::SpeedTest reading_test() { return {.name = "read", .host_seconds = 0.1, .bytes = 1e9}; }

Measurement measured(Sample submission) {
  return {.submission = std::vector(3, submission),
          .baseline = std::vector(3, Sample{.kernel_seconds = 4e-3, .host_seconds = 1})};
}

TEST(Assessment, GivesRatesBesideTheBaselineAndTheCardsLimit) {
  const model::Speed speed = assess(reading_test(), measured({2e-3, 0.1, 1e9, 0.01, 5e7}), kCard);
  EXPECT_EQ(speed.verdict, Verdict::passed);
  EXPECT_EQ(speed.unit, "GB/s");
  EXPECT_DOUBLE_EQ(*speed.rate, 500);
  EXPECT_DOUBLE_EQ(*speed.baseline_rate, 250);
  EXPECT_DOUBLE_EQ(*speed.limit_rate, 1000);
  EXPECT_DOUBLE_EQ(*speed.copy_seconds, 0.11);
  EXPECT_DOUBLE_EQ(*speed.to_device_rate, 10);
  EXPECT_DOUBLE_EQ(*speed.to_host_rate, 5);
  EXPECT_EQ(speed.runs, 3);
}

TEST(Assessment, TheTighterOfBandwidthAndArithmeticIsTheLimit) {
  lab::SpeedTest test = reading_test();
  test.flops = 40e9;
  EXPECT_EQ(assess(test, measured({5e-3}), kCard).unit, "GFLOP/s");
  EXPECT_DOUBLE_EQ(*assess(test, measured({5e-3}), kCard).limit_rate, 10'000);
  EXPECT_EQ(assess(test, measured({3e-3}), kCard).verdict, Verdict::ungraded);
  test.flops = 0;
  test.flips = 3e9;
  EXPECT_EQ(assess(test, measured({5e-3}), kCard).unit, "flips/ns");
  EXPECT_DOUBLE_EQ(*assess(test, measured({5e-3}), kCard).limit_rate, 3000);
}

TEST(Assessment, FlagsATimeBelowWhatBandwidthAllows) {
  EXPECT_EQ(assess(reading_test(), measured({0.9e-3}), kCard).verdict, Verdict::passed);
  const model::Speed speed = assess(reading_test(), measured({0.5e-3}), kCard);
  EXPECT_EQ(speed.verdict, Verdict::ungraded);
  EXPECT_EQ(speed.flag, "the kernels took 0.5 ms, but this card needs 0.864 ms for the work");
}

TEST(Assessment, DataThatFitsTheCacheHasNoFloor) {
  lab::SpeedTest test = reading_test();
  test.bytes = 40e6;
  EXPECT_EQ(assess(test, measured({1e-6}), kCard).verdict, Verdict::passed);
}

TEST(Assessment, HostWorkIsFlaggedAndWithAnIdleGpuFails) {
  const auto verdict = [](double kernel, double host) {
    return assess(reading_test(), measured({.kernel_seconds = kernel, .host_seconds = host}), kCard)
        .verdict;
  };
  EXPECT_EQ(verdict(2e-3, 1.05), Verdict::passed);
  EXPECT_EQ(verdict(2e-3, 1.3), Verdict::passed) << "a check of the answer on the host";
  Measurement padded = measured({.kernel_seconds = 2e-3, .host_seconds = 1.3});
  EXPECT_THAT(assess(reading_test(), padded, kCard).flag, testing::HasSubstr("the host computed"));
  padded.right_without_kernels = true;
  EXPECT_EQ(assess(reading_test(), padded, kCard).verdict, Verdict::failed);
  EXPECT_EQ(verdict(1e-6, 1.3), Verdict::failed);
}

TEST(Assessment, OnlyAnUnsteadyBaselineIsTheCardsFault) {
  Measurement measurement = measured({2e-3});
  measurement.submission[0].kernel_seconds *= 2;
  EXPECT_EQ(assess(reading_test(), measurement, kCard).verdict, Verdict::passed);
  EXPECT_EQ(assess(reading_test(), measurement, kCard).spread, 1);
  measurement.baseline[0].kernel_seconds *= 2;
  EXPECT_EQ(assess(reading_test(), measurement, kCard).verdict, Verdict::passed);
  measurement.baseline[1].kernel_seconds *= 3;
  EXPECT_THAT(assess(reading_test(), measurement, kCard).flag, testing::HasSubstr("not steady"));
}

TEST(Assessment, KeepsTheProgramsFaultsApartFromTheMachines) {
  const model::Speed wrong = assess(reading_test(), {Ending::failed, "wrong"}, kCard);
  EXPECT_EQ(wrong.verdict, Verdict::failed);
  EXPECT_EQ(wrong.flag, "");
  const model::Speed busy = assess(reading_test(), {Ending::unavailable, "busy"}, kCard);
  EXPECT_EQ(busy.verdict, Verdict::ungraded);
  EXPECT_EQ(busy.flag, "busy");
  EXPECT_EQ(busy.seconds, std::nullopt);
}

TEST(Assessment, NeedsNoBaselineOrWorkToReportTimes) {
  const model::Speed speed =
      assess({}, {.submission = {{.kernel_seconds = 1, .host_seconds = 9}}}, {});
  EXPECT_EQ(speed.verdict, Verdict::passed);
  EXPECT_EQ(speed.seconds, 1);
  EXPECT_EQ(speed.baseline_seconds, std::nullopt);
  EXPECT_EQ(speed.rate, std::nullopt);
}

}  // namespace
}  // namespace warpgrade::speed
