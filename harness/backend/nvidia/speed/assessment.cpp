#include "backend/nvidia/speed/assessment.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpgrade::speed {
namespace {

/// Our own measurement of a limit may fall a little short of what the card can do.
constexpr double kBeyondMeasuredLimit = 1.1;
/// A baseline that scatters more than this says that the card was disturbed.
constexpr double kDisturbedRange = 0.1;

/// 0 if the lab states no work.
double seconds_at_limit(double bytes, double flops, const CardLimits& card) {
  const double bandwidth = std::max(card.copy_bytes_per_second, card.read_bytes_per_second);
  return std::max(bytes > 0 ? bytes / bandwidth : 0, flops > 0 ? flops / card.flops_per_second : 0);
}

void add_rates(model::Speed& speed, const lab::SpeedTest& test, const CardLimits& card) {
  const double work = test.flips > 0 ? test.flips : test.flops > 0 ? test.flops : test.bytes;
  if (work == 0) return;
  speed.unit = test.flips > 0 ? "flips/ns" : test.flops > 0 ? "GFLOP/s" : "GB/s";
  const auto rate = [&](double seconds) { return work / seconds / 1e9; };
  speed.rate = rate(*speed.seconds);
  if (speed.baseline_seconds) speed.baseline_rate = rate(*speed.baseline_seconds);
  if (const double least = seconds_at_limit(test.bytes, test.flops, card); least > 0) {
    speed.limit_rate = rate(least);
  }
}

void add_times(model::Speed& speed, const Measurement& measurement) {
  const std::vector<Sample>& samples = measurement.submission;
  speed.runs = static_cast<int>(samples.size());
  speed.seconds = speed.kernel_seconds = median(samples);
  if (samples.size() > 1) speed.spread = spread(samples);
  if (!measurement.baseline.empty()) speed.baseline_seconds = median(measurement.baseline);

  const double in = median(samples, &Sample::to_device_seconds);
  const double out = median(samples, &Sample::to_host_seconds);
  speed.copy_seconds = in + out;
  if (in > 0) speed.to_device_rate = median(samples, &Sample::to_device_bytes) / in / 1e9;
  if (out > 0) speed.to_host_rate = median(samples, &Sample::to_host_bytes) / out / 1e9;
}

/// Empty if the kernels took as long as the work must.
std::string why_too_fast(const lab::SpeedTest& test, double seconds, const CardLimits& card) {
  const double least =
      seconds_at_limit(test.bytes - card.cache_bytes, test.flops, card) / kBeyondMeasuredLimit;
  if (seconds >= least) return {};
  return fmt::format("the kernels took {:.3g} ms, but this card needs {:.3g} ms for the work",
                     seconds * 1e3, least * 1e3);
}

/// Empty if the host did little more than the baseline's did.
std::string why_host_is_suspect(const lab::SpeedTest& test, const Measurement& measurement) {
  if (measurement.baseline.empty()) return {};
  const double extra = median(measurement.submission, &Sample::host_seconds) -
                       median(measurement.baseline, &Sample::host_seconds);
  if (extra <= test.host_seconds) return {};
  return fmt::format(
      "the host computed for {:.2f} s more than in the baseline, where the lab "
      "allows {:g} s",
      extra, test.host_seconds);
}

void mark_failed(model::Speed& speed, std::string why) {
  speed.verdict = model::Verdict::failed;
  speed.note = std::move(why);
}

/// A program can bring this about, so the points stay in the maximum and wait.
void mark_undecided(model::Speed& speed, std::string why) {
  speed.verdict = model::Verdict::ungraded;
  speed.flag = std::move(why);
}

}  // namespace

bool host_is_suspect(const lab::SpeedTest& test, const Measurement& measurement) {
  return measurement.ending == Ending::completed && !why_host_is_suspect(test, measurement).empty();
}

model::Speed assess(const lab::SpeedTest& test, const Measurement& measurement,
                    const CardLimits& card) {
  model::Speed speed;
  speed.name = test.name;
  if (measurement.ending == Ending::failed) mark_failed(speed, measurement.problem);
  if (measurement.ending == Ending::unavailable) mark_undecided(speed, measurement.problem);
  if (measurement.ending != Ending::completed) return speed;

  speed.verdict = model::Verdict::passed;
  speed.baseline_name = test.baseline_name;
  add_times(speed, measurement);
  add_rates(speed, test, card);

  // Either sign alone can be innocent: a better algorithm, or a check of the answer on the CPU.
  const std::string too_fast = why_too_fast(test, *speed.seconds, card);
  const std::string host = why_host_is_suspect(test, measurement);
  if (!too_fast.empty() && !host.empty()) {
    mark_failed(speed, fmt::format("the work was moved to the host: {}, and {}", too_fast, host));
  } else if (!host.empty() && measurement.right_without_kernels) {
    mark_failed(speed, "the work was moved to the host: the answer is the same with no kernel run");
  } else if (speed.baseline_seconds && majority_range(measurement.baseline) > kDisturbedRange) {
    mark_undecided(speed,
                   fmt::format("the card was not steady: the baseline's times varied by {:.0f}%",
                               100 * spread(measurement.baseline)));
  } else if (!too_fast.empty()) {
    mark_undecided(speed, too_fast);
  } else {
    speed.flag = host;
  }
  return speed;
}

}  // namespace warpgrade::speed
