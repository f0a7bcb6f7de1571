// What larger programs cost. Times and peaks are of `grade run` and all that it starts.

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "benchmark.h"
#include "sandbox/plan.h"

namespace warpgrade::benchmark {
namespace {

constexpr int kUsualValues = 500'000;

struct Footprint {
  double seconds;
  double bytes;  ///< the most that one process held
};

/// The sandbox meters one session, and the program and its device each have their own.
Footprint footprint_of(const Arguments& command) {
  const std::vector<char*> words = sandbox::c_strings(command);
  const pid_t child = ::fork();
  if (child == 0) {
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
      ::dup2(::open("/dev/null", O_WRONLY), stream);
    ::execv(words[0], words.data());
    ::_exit(EXIT_FAILURE);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || ::wait4(child, &status, 0, &usage) != child || status != 0)
    throw GraderFailure("grade run failed on the histogram");
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime),
          1024 * static_cast<double>(usage.ru_maxrss)};
}

Footprint histogram_footprint(int repeats, int values, int value_bytes) {
  const Arguments command =
      grade_command({"run", source_path("benchmarks/programs/histogram.cu"), "--backend", "cpu",
                     "--", std::to_string(values), std::to_string(value_bytes)});
  run(command);  // fills the build cache
  std::vector<double> seconds;
  std::vector<double> bytes;
  for (int i = 0; i < repeats; ++i) {
    const Footprint each = footprint_of(command);
    seconds.push_back(each.seconds);
    bytes.push_back(each.bytes);
  }
  return {median(seconds), median(bytes)};
}

std::string as_mebibytes(double bytes) { return fmt::format("{:.0f} MiB", bytes / (1 << 20)); }

}  // namespace

Rows checking_memory(const Settings& settings) {
  // Enough that the device's process is the largest.
  constexpr int kDeviceBytes = 64 << 20;
  Rows rows;
  for (const int value_bytes : {4, 1}) {
    if (settings.quick && value_bytes == 1) break;
    // The difference between two sizes leaves out what every process needs.
    const int values = kDeviceBytes / value_bytes;
    const double more = histogram_footprint(1, 2 * values, value_bytes).bytes -
                        histogram_footprint(1, values, value_bytes).bytes;
    rows.push_back({.work = fmt::format("Checking memory, {}-byte values", value_bytes),
                    .ours = as_mebibytes(more) + " more",
                    .beside = as_mebibytes(kDeviceBytes) + " more device memory",
                    .result = fmt::format("{:.2f} bytes a byte", more / kDeviceBytes - 1)});
  }
  return rows;
}

Rows growth(const Settings& settings) {
  constexpr int kFactor = 10;
  const int values = settings.quick ? kUsualValues : kFactor * kUsualValues;
  const Footprint usual = histogram_footprint(settings.repeats, values, 4);
  const Footprint large = histogram_footprint(settings.repeats, kFactor * values, 4);
  return {{.work = fmt::format("A histogram of {} values", with_commas(1ULL * kFactor * values)),
           .ours = as_seconds(large.seconds) + ", " + as_mebibytes(large.bytes),
           .beside = fmt::format("{} values: {}, {}", with_commas(values),
                                 as_seconds(usual.seconds), as_mebibytes(usual.bytes)),
           .result = fmt::format("{:.1f} times the time, {:.1f} times the memory",
                                 large.seconds / usual.seconds, large.bytes / usual.bytes)}};
}

}  // namespace warpgrade::benchmark
