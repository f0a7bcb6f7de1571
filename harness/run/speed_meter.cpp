// Connects backend/nvidia/speed, which decides what to run and what the times mean, to real
// programs.

#include "run/speed_meter.h"

#include <fmt/core.h>

#include <future>
#include <mutex>
#include <random>
#include <sstream>

#include "backend/nvidia/speed/assessment.h"
#include "backend/nvidia/speed/gpus.h"
#include "backend/nvidia/speed/probing.h"
#include "backend/recipes.h"
#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/tools.h"
#include "run/answer.h"
#include "run/attempt.h"
#include "sandbox/interrupted.h"

namespace warpgrade::run {
namespace {

/// Inputs from a seed that nobody can know in advance, with their answers.
struct FreshCase {
  FreshCase(const lab::Lab& lab, const lab::Case& test) {
    std::random_device entropy;
    const uint64_t seed = std::uniform_int_distribution<uint64_t>()(entropy);
    prepared =
        prepare_case(lab, test, lab::generate_case(lab, test, seed, inputs.path(), answers.path()));
  }

  TempDir inputs;
  TempDir answers;
  PreparedCase prepared;
};

class CardRunner : public speed::Runner {
 public:
  CardRunner(const lab::Lab& lab, const lab::SpeedTest& test, const speed::Gpu& gpu,
             backend::Launch submission, backend::Launch baseline, SpeedProgress progress)
      : lab_(lab::lab_for(lab, test)),
        test_(test),
        gpu_(gpu),
        submission_(std::move(submission)),
        baseline_(std::move(baseline)),
        progress_(std::move(progress)) {}

  void renew_inputs() override {
    progress_(fmt::format("timing {}, run {}", test_.name, ++rounds_));
    const auto generate = [this] { return std::make_unique<FreshCase>(lab_, test_.test); };
    present_.reset();
    present_ = next_.valid() ? next_.get() : generate();
    // The card is ours alone meanwhile, so inputs that are sure to be needed are made ahead.
    if (!test_.baseline.empty() && rounds_ < speed::kFewestRuns) {
      next_ = std::async(std::launch::async, generate);
    }
  }

  speed::Run run(speed::Contestant contestant) override {
    const backend::Launch& launch =
        contestant == speed::Contestant::baseline ? baseline_ : submission_;
    const Attempt attempt = attempt_case(lab_, present_->prepared, launch, test_.test.limits);
    for (const Finding& finding : attempt.evidence.findings) {
      if (finding.severity != Severity::error) continue;
      return {
          finding.kind == Kind::unsupported ? speed::Ending::unavailable : speed::Ending::failed,
          fmt::format("{} in a timed run: {}", name_of(finding.kind), finding.message)};
    }
    speed::Run run = speed::read_probe(attempt.execution.transcript.records);
    run.wall_seconds = attempt.execution.outcome.wall_seconds;
    return run;
  }

  bool is_right_without_kernels() const {
    const backend::Backend& backend = *submission_.backend;
    if (backend.ways_to_spoil(submission_.program) == 0) return false;
    const TempDir folder;
    const PreparedCase& test = present_->prepared;
    backend::Job job = stage_case(lab_, test, submission_, test_.test.limits, folder.path());
    job.spoiling = 1;
    return !judge_answers(lab_, test, backend.execute(std::move(job)), folder.path()).finding;
  }

  bool card_is_busy() override { return speed::is_busy(gpu_); }

  std::optional<double> reference_seconds() const {
    return present_ ? present_->prepared.data.reference_seconds : std::nullopt;
  }

 private:
  lab::Lab lab_;
  const lab::SpeedTest& test_;
  const speed::Gpu& gpu_;
  backend::Launch submission_;
  backend::Launch baseline_;
  SpeedProgress progress_;
  size_t rounds_ = 0;
  std::unique_ptr<FreshCase> present_;
  std::future<std::unique_ptr<FreshCase>> next_;
};

/// `source` is a file, or a folder of them.
compile::Program build_for_timing(const fs::path& source, compile::Request request) {
  request.target = compile::Target::gpu;
  if (fs::is_directory(source)) {
    for (const fs::path& file : fs::recursive_directory_iterator(source)) {
      if (!fs::is_regular_file(file)) continue;
      request.files.push_back({file.lexically_relative(source), read_file(file)});
    }
  } else {
    request.files.push_back({source.filename(), read_file(source)});
  }
  compile::Build build = backend::build(request);
  if (build.program) return std::move(*build.program);
  throw GraderFailure(fmt::format("{} does not compile: {}", source.filename().string(),
                                  printable_line(build.findings.front().message)));
}

class CardMeter {
 public:
  CardMeter(lab::Lab lab, bool sandbox, SpeedProgress progress)
      : lab_(std::move(lab)), sandbox_(sandbox), progress_(std::move(progress)) {}

  /// A failure before the program runs leaves the test's points unmeasured. After that the program
  /// may have caused it, so they wait for the instructor.
  std::vector<model::Speed> measure_all(const BuildWith& build) {
    std::vector<model::Speed> entries;
    for (const lab::SpeedTest& test : lab_.speed) {
      const compile::Build built = build(test.test.set);
      if (!built.program) {
        const Finding& error = built.findings.front();
        const bool ours = error.kind == Kind::unsupported;
        entries.push_back(speed::assess(
            test, {ours ? speed::Ending::unavailable : speed::Ending::failed, error.message}, {}));
        continue;
      }
      bool started = false;
      try {
        entries.push_back(measure(test, *built.program, started));
      } catch (const sandbox::Interrupted&) {
        throw;
      } catch (const GraderFailure& failure) {
        entries.push_back(speed::assess(test, {speed::Ending::unavailable, failure.what()}, {}));
        if (!started) entries.back().verdict = model::Verdict::skipped;
      }
    }
    return entries;
  }

 private:
  model::Speed measure(const lab::SpeedTest& test, const compile::Program& program, bool& started) {
    const std::optional<fs::path> cupti =
        speed::find_cupti(compile::prefix_of(*compile::find_nvcc()));
    if (!cupti) {
      throw GraderFailure(
          "the CUDA Toolkit has no CUPTI; install it, or name libcupti.so in WARPGRADE_CUPTI");
    }
    // Everything is compiled before the card is taken.
    progress_(fmt::format("preparing to time {}", test.name));
    const bool needs_limits = test.bytes > 0 || test.flops > 0;
    const compile::Program gauge =
        needs_limits ? build_for_timing(share_dir() / "speed/card_limits.cu", {.sandbox = sandbox_})
                     : compile::Program{};
    const bool compared = !test.baseline.empty();
    const compile::Program baseline =
        compared ? build_for_timing(test.baseline, {.supplied = lab_.assignment.supplied,
                                                    .project = lab_.assignment.project,
                                                    .settings = test.test.set,
                                                    .sandbox = sandbox_})
                 : compile::Program{};

    progress_(fmt::format("waiting for a GPU to time {}", test.name));
    const auto lease = speed::GpuLease::exclusive(compile::find_gpus());
    const speed::Gpu& gpu = lease.gpu();
    // Limits that were measured on a busy card would be too low for every later submission.
    if (speed::is_busy(gpu)) throw GraderFailure(speed::kBusyCard);
    const speed::CardLimits limits = needs_limits ? limits_of(gpu, gauge) : speed::CardLimits{};

    CardRunner runner(lab_, test, gpu, probed(launch_on(gpu, program), *cupti),
                      probed(launch_on(gpu, baseline), *cupti), progress_);
    started = true;
    speed::Measurement measured =
        compared ? speed::time_against_baseline(runner) : speed::time_once(runner);
    measured.right_without_kernels =
        speed::host_is_suspect(test, measured) && runner.is_right_without_kernels();
    model::Speed entry = speed::assess(test, measured, limits);
    entry.card = gpu.name;
    entry.cpu_seconds = runner.reference_seconds();
    return entry;
  }

  backend::Launch launch_on(const speed::Gpu& gpu, const compile::Program& program) const {
    return {.backend = &backend::nvidia_gpu(),
            .program = program,
            .sandbox = sandbox_,
            .environment = {{"CUDA_VISIBLE_DEVICES", gpu.uuid}}};
  }

  static backend::Launch probed(backend::Launch launch, const fs::path& cupti) {
    launch.environment.merge(speed::probe_environment(cupti));
    // Loading a gigabyte into small pages takes far longer than any kernel that we time.
    launch.environment["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1";
    launch.readable.push_back(cupti.parent_path());
    return launch;
  }

  /// Measured once for each card. The caller holds the card's lease.
  speed::CardLimits limits_of(const speed::Gpu& gpu, const compile::Program& gauge) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = limits_.find(gpu.uuid); known != limits_.end()) return known->second;

    const TempDir folder;
    const backend::Execution execution =
        backend::nvidia_gpu().execute(backend::job_for(launch_on(gpu, gauge), {}, folder.path()));
    speed::CardLimits limits;
    std::istringstream printed(execution.outcome.output);
    if (!(printed >> limits.copy_bytes_per_second >> limits.read_bytes_per_second >>
          limits.flops_per_second >> limits.cache_bytes)) {
      throw GraderFailure(fmt::format("the program that measures the card {}: {}",
                                      sandbox::describe_end(execution.outcome, execution.limits),
                                      printable_line(trim(execution.outcome.errors))));
    }
    return limits_[gpu.uuid] = limits;
  }

  const lab::Lab lab_;
  const bool sandbox_;
  const SpeedProgress progress_;
  std::mutex mutex_;
  std::map<std::string, speed::CardLimits> limits_;  ///< by UUID
};

}  // namespace

SpeedMeter make_speed_meter(const lab::Lab& lab, bool sandbox, SpeedProgress progress) {
  if (!progress) progress = [](const std::string&) {};
  return [meter = std::make_shared<CardMeter>(lab, sandbox, std::move(progress))](
             const BuildWith& build) { return meter->measure_all(build); };
}

}  // namespace warpgrade::run
