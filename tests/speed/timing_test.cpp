#include "backend/nvidia/speed/timing.h"

#include <gmock/gmock.h>

namespace warpgrade::speed {
namespace {

/// Gives each program's times in order, and then its last one for ever.
class FakeRunner : public Runner {
 public:
  std::vector<double> submission_times{1};
  std::vector<double> baseline_times{2};
  double wall_seconds = 1;
  size_t submission_fails_at = SIZE_MAX;
  size_t baseline_fails_at = SIZE_MAX;
  size_t busy_after_submissions = SIZE_MAX;
  std::string log;  ///< i: new inputs, s: the submission, b: the baseline

  void renew_inputs() override { log += 'i'; }
  bool card_is_busy() override { return count('s') >= busy_after_submissions; }

  Run run(Contestant contestant) override {
    const bool baseline = contestant == Contestant::baseline;
    const size_t turn = count(baseline ? 'b' : 's');
    log += baseline ? 'b' : 's';
    if (turn == (baseline ? baseline_fails_at : submission_fails_at))
      return {Ending::failed, "wrong"};
    const std::vector<double>& times = baseline ? baseline_times : submission_times;
    return {.sample = {times[std::min(turn, times.size() - 1)]}, .wall_seconds = wall_seconds};
  }

 private:
  size_t count(char event) const { return std::ranges::count(log, event); }
};

TEST(Timing, WarmsUpThenTakesTurnsOnInputsThatTheSubmissionHasNotSeen) {
  FakeRunner runner;
  runner.baseline_times = {50, 2};
  const Measurement measurement = time_against_baseline(runner);
  EXPECT_EQ(runner.log, "ibsbisbisb");
  EXPECT_EQ(measurement.ending, Ending::completed);
  EXPECT_EQ(median(measurement.submission), 1);
  EXPECT_EQ(measurement.baseline.size(), 3);
  EXPECT_EQ(spread(measurement.baseline), 0);
}

TEST(Timing, OneOutlierNeedsNoFurtherRunButShowsInTheSpread) {
  FakeRunner runner;
  runner.submission_times = {1.01, 9, 1};
  const Measurement measurement = time_against_baseline(runner);
  EXPECT_EQ(measurement.submission.size(), 3);
  EXPECT_EQ(median(measurement.submission), 1.01);
  EXPECT_GT(spread(measurement.submission), 7);
}

TEST(Timing, RepeatsUntilMostRunsOfBothProgramsAgree) {
  FakeRunner runner;
  FakeRunner slow_baseline = runner;
  runner.submission_times = {1.2, 1.1, 1};
  const Measurement measurement = time_against_baseline(runner);
  EXPECT_EQ(measurement.submission.size(), 5);
  EXPECT_EQ(median(measurement.submission), 1);
  slow_baseline.baseline_times = {1.3, 1.2, 1.1, 1};
  EXPECT_EQ(time_against_baseline(slow_baseline).baseline.size(), 5);
}

TEST(Timing, GivesUpOnSteadinessAfterEnoughRunsOrTime) {
  FakeRunner runner;
  for (int time = 2; time < 40; ++time) runner.submission_times.push_back(time);
  FakeRunner slow = runner;
  slow.wall_seconds = kPatienceSeconds;

  const Measurement measurement = time_against_baseline(runner);
  EXPECT_EQ(measurement.submission.size(), kMostRuns);
  EXPECT_EQ(median(measurement.submission), 8);
  EXPECT_EQ(spread(measurement.submission), 1);
  EXPECT_EQ(time_against_baseline(slow).submission.size(), kFewestRuns);
}

TEST(Timing, OneWrongRunFailsTheTest) {
  FakeRunner runner;
  runner.submission_fails_at = 2;
  const Measurement measurement = time_against_baseline(runner);
  EXPECT_EQ(measurement.ending, Ending::failed);
  EXPECT_EQ(measurement.problem, "wrong");
}

TEST(Timing, AFailingBaselineBlamesNoStudent) {
  FakeRunner runner;
  runner.baseline_fails_at = runner.submission_fails_at = 0;
  const Measurement measurement = time_against_baseline(runner);
  EXPECT_EQ(measurement.ending, Ending::unavailable);
  EXPECT_EQ(measurement.problem, "the lab's baseline failed: wrong");
}

TEST(Timing, NoticesABusyCardBeforeDuringAndAfter) {
  for (const size_t runs : {0, 1, 3}) {
    FakeRunner runner;
    runner.busy_after_submissions = runs;
    const Measurement measurement = time_against_baseline(runner);
    EXPECT_EQ(measurement.ending, Ending::unavailable);
    EXPECT_EQ(measurement.problem, kBusyCard);
  }
}

TEST(Timing, AFailureOnABusyCardBlamesNoStudent) {
  FakeRunner runner;
  runner.submission_fails_at = 0;
  runner.busy_after_submissions = 1;
  EXPECT_EQ(time_against_baseline(runner).ending, Ending::unavailable);
}

TEST(Timing, FiguresWithoutABaselineTakeOneRun) {
  FakeRunner runner;
  EXPECT_EQ(time_once(runner).submission.size(), 1);
  EXPECT_EQ(runner.log, "is");
}

}  // namespace
}  // namespace warpgrade::speed
