#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "base/error.h"
#include "base/installation.h"
#include "cli/delivery.h"
#include "cli/grading.h"
#include "cli/own_program.h"
#include "cli/watch.h"
#include "run/free_run.h"
#include "run/too_large.h"
#include "source/constants.h"

namespace warpgrade::cli {
namespace {

struct RunArguments : JudgingArguments, ResultArguments {
  std::vector<std::string> files;
  std::vector<std::string> program_arguments;
  std::vector<std::string> defines;
  std::vector<std::string> include_dirs;
  std::vector<std::string> libraries;
  std::vector<std::string> settings;
  std::optional<double> budget;
  std::optional<double> seconds;
  std::optional<int> memory_mib;
  std::optional<int> devices;
  bool watch = false;
  bool write = false;

  Options options() {
    Options all =
        Options{{"FILE...", &files, "Source files, an archive, or a folder with any build files",
                 Need::required},
                {"-- ARGS", &program_arguments, "The program's own arguments"},
                {"-D NAME[=VALUE]...", &defines, "Define a macro"},
                {"-I DIR...", &include_dirs, "Look for headers in this folder too"},
                {"-l NAME...", &libraries, "Link a library of this machine's, such as png"},
                {"--set NAME=VALUE...", &settings, "Give a #define or a constant another value"},
                {"--budget N", Number<double>{&budget, 1, 1e15},
                 "Warp instructions that the virtual GPU may run; 2e9 by default"},
                {"--seconds N", Number<double>{&seconds, 0.1, 1e6},
                 "Time that the program may take besides; 60 by default"},
                {"--memory MIB", Number<int>{&memory_mib, 64, 1 << 24},
                 "Memory that the program may use; by default a quarter of the machine's, or 2048"},
                {"--devices N", Number<int>{&devices, 1, lab::kMostDevices},
                 "How many virtual GPUs the program sees; 1 by default"},
                {"--write", &write, "Let the program change and delete files in this folder"},
                {"--watch", &watch, "Run again on every save"}} +
        judging_options() + result_options();
    std::erase_if(
        all, [](const Option& option) { return option.form.find("secret") != std::string::npos; });
    return all;
  }
};

/// While it lives, whatever goes to standard output arrives on standard error.
class OutputDiversion {
 public:
  OutputDiversion() : saved_(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
  }
  ~OutputDiversion() {
    ::dup2(saved_, STDOUT_FILENO);
    ::close(saved_);
  }
  OutputDiversion(const OutputDiversion&) = delete;
  OutputDiversion& operator=(const OutputDiversion&) = delete;

 private:
  int saved_;
};

run::FreeRun free_run_of(const RunArguments& arguments) {
  run::FreeRun run{.arguments = arguments.program_arguments, .defines = arguments.defines};
  run.libraries = arguments.libraries;
  run.in_place = arguments.write;
  run.limits.instructions = static_cast<uint64_t>(arguments.budget.value_or(2e9));
  run.limits.seconds = arguments.seconds.value_or(60);
  run.limits.devices = arguments.devices.value_or(1);
  run.memory_is_limit = arguments.memory_mib.has_value();
  run.limits.memory_bytes = run.memory_is_limit ? static_cast<uint64_t>(*arguments.memory_mib) << 20
                                                : run::memory_to_spare();
  run.settings = source::parse_settings(arguments.settings);
  for (const std::string& folder : arguments.include_dirs) {
    if (!fs::is_directory(folder)) throw UsageError(fmt::format("-I {}: no such folder", folder));
    run.include_dirs.push_back(fs::canonical(folder));
  }
  return run;
}

int run_program(const RunArguments& arguments) {
  check_result_options(arguments);
  const run::FreeRun run = free_run_of(arguments);
  const run::Options options = judge_options(arguments, run.limits.devices);
  const model::Result heading{
      .backend = std::string(lab::name_of(options.backend)),
      .device = backend::choose(lab::Language::cuda, options.backend).device(),
      .grader = std::string(version())};
  const std::vector<std::string>& words = arguments.files;
  const auto read = [&] {
    return read_own_program({words.begin(), words.end()}, run.include_dirs);
  };
  const auto check = [&](const intake::Submission& submission) {
    if (submission.problem != intake::Problem::none) throw UsageError(submission.explanation);
    if (const auto unknown = source::unknown_setting(run.settings, submission.files,
                                                     submission.project, run.defines)) {
      throw UsageError(*unknown);
    }
    model::Result result = heading;
    {
      std::optional<OutputDiversion> diversion;
      if (arguments.json == "-") diversion.emplace();
      result.submissions.push_back(run::run_freely(submission, run, options));
    }
    result.submissions.back().id = submission.program;
    return deliver_beside_output(result, arguments);
  };
  confirm_if_unconfined(options);
  if (arguments.watch) watch(read, check);
  return check(read());
}

const Registration run_registration(
    run_program,
    {
        .name = "run",
        .summary = "Build, run and check any CUDA program; no lab needed",
        .examples = {{"grade run scan.cu", "Run it, and name its races and memory faults"},
                     {"grade run main.cpp kernels.cu -- input.txt 256", "Pass arguments to it"},
                     {"grade run hw3/ --set N=1024", "Build it as its Makefile would, but smaller"},
                     {"grade run transpose.cu --profile", "See how each line uses memory"}},
    });

}  // namespace
}  // namespace warpgrade::cli
