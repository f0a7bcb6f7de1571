// The virtual GPU's speed, on six kernels.

#include <fmt/core.h>
#include <sched.h>

#include <array>
#include <cmath>

#include "backend/recipes.h"
#include "base/error.h"
#include "base/text.h"
#include "benchmark.h"

namespace warpgrade::benchmark {
namespace {

constexpr int kTile = 16;

struct Kernel {
  const char* name;
  const char* title;  ///< with a place for the size
  int size;
  int launches;  ///< enough that they outweigh starting up

  std::string size_for(const Settings& settings) const {
    return std::to_string(settings.quick ? size / 4 : size);
  }
  std::string title_for(const Settings& settings) const {
    return fmt::format(fmt::runtime(title), with_commas(std::stoi(size_for(settings))));
  }
};

constexpr auto kKernels = std::to_array<Kernel>({
    {"tiled", "Tiled matmul, {}²", 512, 2},
    {"naive", "Naive matmul, {}²", 384, 2},
    {"histogram", "Histogram, {} values", 1 << 21, 16},
    {"stencil", "Five-point stencil, {}²", 1024, 16},
    {"reduction", "Reduction with shuffles, {} values", 1 << 21, 16},
    {"spmv", "Sparse matrix times vector, {} rows", 1 << 16, 16},
});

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

struct Timing {
  double seconds;
  double digest;
};

/// Programs cannot time kernels that run in another process. So a run with no launch is taken from
/// one with several, which leaves out building, starting up and copying.
Timing on_virtual_gpu(const fs::path& grade, const Kernel& kernel, const Settings& settings,
                      double sandbox::Outcome::* clock = &sandbox::Outcome::cpu_seconds,
                      int jobs = 1) {
  const auto launch = [&](int times) {
    return run({grade, "run", source_path("benchmarks/programs/kernels.cu"), "--backend", "cpu",
                "--jobs", std::to_string(jobs), "--", kernel.name, kernel.size_for(settings),
                std::to_string(times)});
  };
  launch(0);  // fills the build cache
  Timing timing{};
  std::vector<double> seconds(settings.repeats);
  for (double& each : seconds) {
    const sandbox::Outcome busy = launch(kernel.launches);
    each = (busy.*clock - launch(0).*clock) / kernel.launches;
    timing.digest = figure(busy, "digest");
  }
  timing.seconds = median(seconds);
  return timing;
}

/// For a program that times itself.
double seconds_of(const Arguments& command, double digest, const Settings& settings) {
  std::vector<double> seconds(settings.repeats);
  for (double& each : seconds) {
    const sandbox::Outcome outcome = run(command);
    if (figure(outcome, "digest") != digest)
      throw GraderFailure("the virtual GPU's result differs from that of " + command.front());
    each = figure(outcome, "seconds");
  }
  return median(seconds);
}

Arguments opencl_command() {
  if (const auto missing = compile::missing_for(compile::Target::opencl))
    throw Unsupported(*missing);
  static const compile::Program program = [] {
    compile::Request request{.target = compile::Target::opencl};
    for (const char* name : {"kernels_opencl.cpp", "workload.h"})
      request.files.push_back({name, read_file(source_path("benchmarks/programs") / name)});
    const compile::Build built = backend::build(request);
    if (!built.program) throw GraderFailure("the OpenCL program does not build:\n" + built.log);
    return *built.program;
  }();
  return Arguments{"env"} + program.environment + Arguments{program.executable};
}

}  // namespace

Rows six_kernels(const Settings& settings) {
  const TempDir folder;
  const fs::path plain = folder.path() / "plain";
  run({"g++", "-O2", source_path("benchmarks/programs/kernels_plain.cpp"), "-o", plain});
  const Arguments opencl = opencl_command();
  const OneCore pinned;
  Rows rows;
  double gains = 1;
  for (const Kernel& kernel : kKernels) {
    const Arguments work{kernel.name, kernel.size_for(settings)};
    const auto [ours, digest] = on_virtual_gpu(grade_path(), kernel, settings);
    const double loop = seconds_of(Arguments{plain} + work, digest, settings);
    const double pocl = seconds_of(opencl + work + Arguments{"Portable"}, digest, settings);
    Row& row = rows.emplace_back(
        Row{.work = kernel.title_for(settings) + ", one core",
            .ours = as_seconds(ours),
            .beside = fmt::format("plain loop: {}; PoCL: {}", as_seconds(loop), as_seconds(pocl)),
            .result = fmt::format("{:.1f} and {:.1f} times their time", ours / loop, ours / pocl)});
    if (settings.baseline.empty()) continue;
    const double before = on_virtual_gpu(settings.baseline, kernel, settings).seconds;
    row.beside += "; baseline: " + as_seconds(before);
    row.result += fmt::format("; {:.1f} times faster than the baseline", before / ours);
    if (&kernel != &kKernels.front()) gains *= before / ours;
  }
  if (settings.baseline.empty()) return rows;
  rows.push_back({.work = "The last five, geometric mean",
                  .beside = "baseline",
                  .result = fmt::format("{:.1f} times faster", std::pow(gains, 1.0 / 5))});
  return rows;
}

Rows several_cores(const Settings& settings) {
  if (settings.jobs < 2) throw Unsupported("the machine has one core");
  Kernel kernel = kKernels.front();
  kernel.launches *= 4;
  const auto elapsed = [&](int jobs) {
    return on_virtual_gpu(grade_path(), kernel, settings, &sandbox::Outcome::wall_seconds, jobs)
        .seconds;
  };
  return {
      faster_row(kernel.title_for(settings) + ", two cores", elapsed(2), "one core", elapsed(1))};
}

Rows kernel_beside_oclgrind(const Settings& settings) {
  if (!compile::find_oclgrind()) throw Unsupported("Oclgrind is not installed");
  const Kernel& kernel = kKernels.front();
  const std::string size = kernel.size_for(settings);
  const std::string program = opencl_command().back();
  const OneCore pinned;
  const double ours = on_virtual_gpu(grade_path(), kernel, settings).seconds;
  // The whole matrix would take it many minutes, and every row of tiles is the same work.
  const double one_row =
      figure(run({compile::find_oclgrind()->path, "--data-races", "--uninitialized",
                  "--num-threads", "1", program, kernel.name, size, "Oclgrind", "1"}),
             "seconds");
  const int rows_of_tiles = std::stoi(size) / kTile;
  return {faster_row(kernel.title_for(settings) + ", one core", ours,
                     fmt::format("Oclgrind, checking ({} × one row of tiles)", rows_of_tiles),
                     one_row * rows_of_tiles)};
}

}  // namespace warpgrade::benchmark
