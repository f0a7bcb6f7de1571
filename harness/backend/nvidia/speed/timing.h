#pragma once

// The order of timed runs. It knows nothing of processes or GPUs: a Runner supplies those.

#include <string>

#include "backend/nvidia/speed/measurement.h"

namespace warpgrade::speed {

enum class Contestant { submission, baseline };

struct Run {
  Ending ending = Ending::completed;
  std::string problem;  ///< unless it completed
  Sample sample;
  double wall_seconds = 0;
};

class Runner {
 public:
  virtual ~Runner() = default;

  /// Replaces the inputs with ones that no program has seen.
  virtual void renew_inputs() = 0;
  /// Runs a program on the present inputs, and checks its output.
  virtual Run run(Contestant contestant) = 0;
  virtual bool card_is_busy() = 0;
};

inline constexpr const char* kBusyCard = "something else was using the card";

/// A median is steady once it has this many runs, and most of them lie within kSteadyRange.
inline constexpr size_t kFewestRuns = 3;
inline constexpr double kSteadyRange = 0.02;
/// Past either of these, the median is taken as it is.
inline constexpr size_t kMostRuns = 15;
inline constexpr double kPatienceSeconds = 60;

/// Warms up, then runs the baseline and the submission in turn, on new inputs each round, until
/// both medians are steady. Taking turns means that heat or a slow clock affects both alike.
Measurement time_against_baseline(Runner& runner);

/// One run of the submission, for figures that decide no points.
Measurement time_once(Runner& runner);

}  // namespace warpgrade::speed
