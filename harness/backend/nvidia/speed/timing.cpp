#include "backend/nvidia/speed/timing.h"

namespace warpgrade::speed {
namespace {

bool is_steady(const std::vector<Sample>& samples) {
  return samples.size() >= kFewestRuns && majority_range(samples) <= kSteadyRange;
}

/// Each step returns whether the series can go on.
class Series {
 public:
  explicit Series(Runner& runner) : runner_(runner) {}

  bool card_is_free() { return !runner_.card_is_busy() || stop(Ending::unavailable, kBusyCard); }

  bool start_round() {
    if (!card_is_free()) return false;
    runner_.renew_inputs();
    return true;
  }

  bool run(Contestant contestant) {
    const Run run = runner_.run(contestant);
    wall_seconds_ += run.wall_seconds;
    const bool is_baseline = contestant == Contestant::baseline;
    if (run.ending == Ending::completed) {
      (is_baseline ? result.baseline : result.submission).push_back(run.sample);
      return true;
    }
    if (is_baseline) return stop(Ending::unavailable, "the lab's baseline failed: " + run.problem);
    // A neighbour that fills the card can make a right program fail or run out of time.
    return card_is_free() && stop(run.ending, run.problem);
  }

  bool is_finished() const {
    const size_t runs = result.submission.size();
    if (runs < kFewestRuns) return false;
    return runs >= kMostRuns || wall_seconds_ > kPatienceSeconds ||
           (is_steady(result.submission) && is_steady(result.baseline));
  }

  Measurement result;

 private:
  bool stop(Ending ending, std::string problem) {
    result.ending = ending;
    result.problem = std::move(problem);
    return false;
  }

  Runner& runner_;
  double wall_seconds_ = 0;
};

}  // namespace

Measurement time_against_baseline(Runner& runner) {
  Series series(runner);
  // The baseline does the warming up, which also shows that this machine can run the test at all
  // before a student is blamed for failing it.
  bool going = series.start_round() && series.run(Contestant::baseline);
  series.result.baseline.clear();
  // The submission has not seen the warm-up's inputs, so its first run can use them.
  going = going && series.run(Contestant::submission) && series.run(Contestant::baseline);
  while (going && !series.is_finished()) {
    going = series.start_round() && series.run(Contestant::submission) &&
            series.run(Contestant::baseline);
  }
  if (going) series.card_is_free();
  return series.result;
}

Measurement time_once(Runner& runner) {
  Series series(runner);
  if (series.start_round()) series.run(Contestant::submission);
  return series.result;
}

}  // namespace warpgrade::speed
