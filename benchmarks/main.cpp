#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "benchmark.h"

namespace warpgrade::benchmark {
namespace {

constexpr const char* kUsage =
    "usage: scripts/benchmark [--quick] [--file HISTOGRAM.cu] [--baseline GRADE] [NAME...]\n"
    "names: submission kernels cores oclgrind class import memory growth";

struct Benchmark {
  std::string_view name;
  Rows (*measure)(const Settings&);
};

constexpr auto kBenchmarks = std::to_array<Benchmark>({
    {"submission", one_submission},
    {"kernels", six_kernels},
    {"cores", several_cores},
    {"oclgrind", kernel_beside_oclgrind},
    {"class", whole_class},
    {"import", import_floats},
    {"memory", checking_memory},
    {"growth", growth},
});

int usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::string processor_name() {
  const std::string info = read_file("/proc/cpuinfo");
  for (const std::string_view line : split_lines(info)) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "unnamed processor";
}

void print_table(const std::vector<Benchmark>& chosen, const Settings& settings) {
  fmt::print("{}, {} cores, {}, {}{}\n\n", processor_name(), settings.jobs,
             compile::describe_toolchain(compile::Target::cpu),
             sandbox::name_of(sandbox::default_mechanism()), settings.quick ? ", small sizes" : "");
  fmt::print("| Work | Warpgrade | Beside | Result |\n|---|---|---|---|\n");
  for (const Benchmark& benchmark : chosen) {
    try {
      for (const Row& row : benchmark.measure(settings)) {
        fmt::print("| {} | {} | {} | {} |\n", row.work, row.ours, row.beside, row.result);
      }
    } catch (const Unsupported& lack) {
      fmt::print("| {} | | | not measured: {} |\n", benchmark.name, lack.what());
    }
    std::fflush(stdout);
  }
}

void run_benchmarks(const Arguments& arguments) {
  Settings settings{.jobs = usable_cores(),
                    .histogram = source_path("labs/histogram/solutions/private_bins.cu")};
  std::vector<Benchmark> chosen;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto* named = std::ranges::find(kBenchmarks, arguments[i], &Benchmark::name);
    if (named != kBenchmarks.end()) {
      chosen.push_back(*named);
    } else if (arguments[i] == "--quick") {
      settings.quick = true;
      settings.repeats = 1;
    } else if (arguments[i] == "--file" && i + 1 < arguments.size()) {
      settings.histogram = fs::absolute(arguments[++i]);
    } else if (arguments[i] == "--baseline" && i + 1 < arguments.size()) {
      settings.baseline = fs::absolute(arguments[++i]);
    } else {
      throw UsageError(kUsage);
    }
  }
  if (chosen.empty()) chosen.assign(kBenchmarks.begin(), kBenchmarks.end());
  print_table(chosen, settings);
}

}  // namespace

fs::path source_path(const fs::path& relative) { return WARPGRADE_SOURCE_DIR / relative; }

fs::path grade_path() { return executable_path().parent_path() / "grade"; }

Arguments grade_command(const Arguments& arguments) { return Arguments{grade_path()} + arguments; }

sandbox::Outcome run(const Arguments& command) {
  const sandbox::Limits limits = sandbox::Limits::none();
  sandbox::Outcome outcome = sandbox::run_trusted({.arguments = command, .limits = limits});
  if (outcome.succeeded()) return outcome;
  throw GraderFailure(fmt::format("{} {}\n{}{}", fmt::join(command, " "),
                                  sandbox::describe_end(outcome, limits), outcome.output,
                                  outcome.errors));
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

std::string as_seconds(double seconds) {
  return seconds < 100 ? fmt::format("{:.3g} s", seconds) : fmt::format("{:.0f} s", seconds);
}

Row faster_row(std::string work, double ours, const std::string& other, double theirs) {
  return {.work = std::move(work),
          .ours = as_seconds(ours),
          .beside = fmt::format("{}: {}", other, as_seconds(theirs)),
          .result = fmt::format("{:.1f} times faster", theirs / ours)};
}

}  // namespace warpgrade::benchmark

int main(int argc, char** argv) {
  try {
    warpgrade::benchmark::run_benchmarks({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
