// Whole gradings, beside what nvcc takes merely to compile the same files.

#include <fmt/core.h>

#include <chrono>
#include <numeric>

#include "base/error.h"
#include "base/installation.h"
#include "base/parallel.h"
#include "benchmark.h"

namespace warpgrade::benchmark {
namespace {

sandbox::Outcome compile_with_nvcc(const fs::path& source) {
  if (!compile::find_nvcc()) throw Unsupported("nvcc is not installed");
  const TempDir folder;
  return run({compile::find_nvcc()->path, "-O2", "-c", "-I", share_dir() / "wb", source, "-o",
              folder.path() / "program.o"});
}

/// Precompiled headers and datasets are made once for each installation, so they are not counted.
void fill_caches(const Settings& settings) {
  compile_with_nvcc(settings.histogram);
  run(grade_command({"lab7", settings.histogram, "--backend", "cpu", "--no-cache"}));
}

}  // namespace

Rows one_submission(const Settings& settings) {
  fill_caches(settings);
  std::vector<double> our_wall, our_cpu, their_wall, their_cpu;
  for (int i = 0; i < settings.repeats; ++i) {
    const sandbox::Outcome ours =
        run(grade_command({"lab7", settings.histogram, "--backend", "cpu", "--no-cache"}));
    const sandbox::Outcome theirs = compile_with_nvcc(settings.histogram);
    our_wall.push_back(ours.wall_seconds);
    our_cpu.push_back(ours.cpu_seconds);
    their_wall.push_back(theirs.wall_seconds);
    their_cpu.push_back(theirs.cpu_seconds);
  }
  Row row = faster_row("Build, run and check lab 7", median(our_wall), "`nvcc -O2 -c`",
                       median(their_wall));
  row.result += fmt::format(" ({:.1f} in processor time)", median(their_cpu) / median(our_cpu));
  return {row};
}

Rows whole_class(const Settings& settings) {
  fill_caches(settings);
  const size_t students = settings.quick ? 4 : 100;
  const TempDir folder;
  std::vector<fs::path> sources;
  for (size_t i = 0; i < students; ++i) {
    sources.push_back(folder.path() / fmt::format("class/student-{:03}/histogram.cu", i));
    write_file(sources.back(), fmt::format("{}\n__device__ int student_number = {};\n",
                                           read_file(settings.histogram), i));
  }
  const sandbox::Outcome ours = run(grade_command(
      {"lab7", "--class", folder.path() / "class", "--out", folder.path() / "out", "--backend",
       "cpu", "--no-cache", "--fail-under", "100", "--jobs", std::to_string(settings.jobs)}));

  std::vector<double> their_cpu(students);
  const auto start = std::chrono::steady_clock::now();
  parallel_for(students, settings.jobs,
               [&](size_t i) { their_cpu[i] = compile_with_nvcc(sources[i]).cpu_seconds; });
  const std::chrono::duration<double> theirs = std::chrono::steady_clock::now() - start;

  Row row = faster_row(fmt::format("A class of {}, {} jobs", students, settings.jobs),
                       ours.wall_seconds, "`nvcc -O2 -c`", theirs.count());
  row.result +=
      fmt::format(" ({:.1f} in processor time)",
                  std::accumulate(their_cpu.begin(), their_cpu.end(), 0.0) / ours.cpu_seconds);
  return {row};
}

}  // namespace warpgrade::benchmark
