// The virtual GPU's speed and memory. Each program measures its own kernels, so neither building
// nor starting up is counted, and prints figures as "NAME VALUE".

#include <fmt/core.h>
#include <sched.h>

#include "backend/recipes.h"
#include "base/error.h"
#include "base/text.h"
#include "benchmark.h"

namespace warpgrade::benchmark {
namespace {

constexpr int kTile = 16;
constexpr int kUsualValues = 500'000;

double figure(const sandbox::Outcome& outcome, std::string_view name) {
  for (const std::string_view line : split_lines(outcome.output)) {
    const std::vector<std::string_view> words = split_words(line);
    if (words.size() == 2 && words[0] == name) return std::stod(std::string(words[1]));
  }
  throw GraderFailure(fmt::format("the program printed no {}:\n{}", name, outcome.output));
}

/// Keeps this thread, and the programs that it starts, to one core.
class OneCore {
 public:
  OneCore() {
    ::sched_getaffinity(0, sizeof before_, &before_);
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(::sched_getcpu(), &one);
    ::sched_setaffinity(0, sizeof one, &one);
  }
  ~OneCore() { ::sched_setaffinity(0, sizeof before_, &before_); }
  OneCore(const OneCore&) = delete;
  OneCore& operator=(const OneCore&) = delete;

 private:
  cpu_set_t before_{};
};

sandbox::Outcome on_virtual_gpu(const char* program, const Arguments& arguments) {
  return run(grade_command(Arguments{"run", source_path("benchmarks/programs") / program,
                                     "--backend", "cpu", "--budget", "1e11", "--"} +
                           arguments));
}

int matrix_size(const Settings& settings) { return settings.quick ? 128 : 512; }

double virtual_matmul_seconds(const Settings& settings) {
  return figure(on_virtual_gpu("matmul.cu", {std::to_string(matrix_size(settings))}), "seconds");
}

compile::Program opencl_matmul() {
  if (const auto missing = compile::missing_for(compile::Target::opencl))
    throw Unsupported(*missing);
  compile::Request request{.target = compile::Target::opencl};
  for (const char* name : {"matmul_opencl.cpp", "matrices.h"}) {
    request.files.push_back({name, read_file(source_path("benchmarks/programs") / name)});
  }
  const compile::Build built = backend::build(request);
  if (!built.program) throw GraderFailure("the OpenCL program does not build:\n" + built.log);
  return *built.program;
}

struct Footprint {
  double seconds;
  double bytes;  ///< the most that the process held
};

Footprint histogram_footprint(const Settings& settings, int values, int value_bytes) {
  std::vector<double> seconds;
  std::vector<double> bytes;
  for (int i = 0; i < settings.repeats; ++i) {
    const sandbox::Outcome outcome =
        on_virtual_gpu("histogram.cu", {std::to_string(values), std::to_string(value_bytes)});
    seconds.push_back(figure(outcome, "seconds"));
    bytes.push_back(figure(outcome, "peak-bytes"));
  }
  return {median(seconds), median(bytes)};
}

}  // namespace

Rows kernel_beside_pocl(const Settings& settings) {
  constexpr double kMostSlowdown = 5;
  const compile::Program program = opencl_matmul();
  const std::string size = std::to_string(matrix_size(settings));
  const OneCore pinned;
  std::vector<double> ours;
  std::vector<double> theirs;
  for (int i = 0; i < settings.repeats; ++i) {
    ours.push_back(virtual_matmul_seconds(settings));
    theirs.push_back(figure(run(Arguments{"env"} + program.environment +
                                Arguments{program.executable, "Portable", size, size}),
                            "seconds"));
  }
  const double slowdown = median(ours) / median(theirs);
  return {{.work = fmt::format("Tiled {}² matmul, one core", size),
           .ours = as_seconds(median(ours)),
           .beside = "PoCL, unchecked: " + as_seconds(median(theirs)),
           .result = fmt::format("{:.1f} times its time", slowdown),
           .target = fmt::format("within {} times", kMostSlowdown),
           .met = slowdown <= kMostSlowdown}};
}

Rows kernel_beside_oclgrind(const Settings& settings) {
  if (!compile::find_oclgrind()) throw Unsupported("Oclgrind is not installed");
  const compile::Program program = opencl_matmul();
  const int size = matrix_size(settings);
  const OneCore pinned;
  std::vector<double> ours(settings.repeats);
  for (double& seconds : ours) seconds = virtual_matmul_seconds(settings);
  // The whole matrix would take it many minutes, and every row of tiles is the same work.
  const double one_row = figure(
      run({compile::find_oclgrind()->path, "--data-races", "--uninitialized", "--num-threads", "1",
           program.executable, "Oclgrind", std::to_string(size), std::to_string(kTile)}),
      "seconds");
  const int rows_of_tiles = size / kTile;
  return {faster_row(fmt::format("Tiled {}² matmul, one core", size), median(ours),
                     fmt::format("Oclgrind, checking ({} × one row of tiles)", rows_of_tiles),
                     one_row * rows_of_tiles, 300)};
}

Rows checking_memory(const Settings& settings) {
  constexpr double kMostBytes = 6;
  const int device_bytes = (settings.quick ? 2 : 16) << 20;
  Settings once = settings;
  once.repeats = 1;
  Rows rows;
  for (const int value_bytes : {4, 1}) {
    // The difference between two sizes leaves out what every process needs.
    const int values = device_bytes / value_bytes;
    const double more = histogram_footprint(once, 2 * values, value_bytes).bytes -
                        histogram_footprint(once, values, value_bytes).bytes;
    const double per_byte = more / device_bytes - 1;
    rows.push_back({.work = fmt::format("Checking memory, {}-byte values", value_bytes),
                    .ours = fmt::format("{:.1f} MiB more", more / (1 << 20)),
                    .beside = fmt::format("{} MiB more device memory", device_bytes >> 20),
                    .result = fmt::format("{:.2f} bytes a byte", per_byte),
                    .target = fmt::format("at most {}", kMostBytes),
                    .met = per_byte <= kMostBytes});
  }
  return rows;
}

Rows growth(const Settings& settings) {
  constexpr int kFactor = 10;
  const int values = settings.quick ? kUsualValues / kFactor : kUsualValues;
  const Footprint usual = histogram_footprint(settings, values, 4);
  const Footprint large = histogram_footprint(settings, kFactor * values, 4);
  const auto row = [&](const char* what, double ratio, std::string ours,
                       const std::string& beside) {
    return Row{.work = fmt::format("{} for a histogram of {} values", what,
                                   with_commas(1ULL * kFactor * values)),
               .ours = std::move(ours),
               .beside = fmt::format("{} values: {}", with_commas(values), beside),
               .result = fmt::format("{:.1f} times", ratio),
               .target = fmt::format("at most {} times", kFactor),
               .met = ratio <= kFactor};
  };
  const auto as_mebibytes = [](double bytes) {
    return fmt::format("{:.0f} MiB", bytes / (1 << 20));
  };
  return {row("Time", large.seconds / usual.seconds, as_seconds(large.seconds),
              as_seconds(usual.seconds)),
          row("Memory", large.bytes / usual.bytes, as_mebibytes(large.bytes),
              as_mebibytes(usual.bytes))};
}

}  // namespace warpgrade::benchmark
