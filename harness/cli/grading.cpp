#include "cli/grading.h"

#include <sched.h>

#include <cstdlib>

#include "base/error.h"
#include "run/speed_meter.h"
#include "sandbox/sandbox.h"

namespace warpgrade::cli {
namespace {

lab::Backend chosen_backend(const JudgingArguments& arguments, int devices) {
  if (devices > 1 && arguments.backend == "gpu") {
    throw UsageError("the gpu back end gives a program one card, but " + std::to_string(devices) +
                     " devices are asked for; use --backend cpu");
  }
  if (devices > 1 || arguments.backend == "cpu") return lab::Backend::cpu;
  return arguments.backend == "gpu" ? lab::Backend::gpu : backend::best_word();
}

std::optional<lab::SecretSeed> chosen_secret(const JudgingArguments& arguments) {
  const std::string file = arguments.secret_seed.value_or("");
  std::optional<lab::SecretSeed> secret = lab::SecretSeed::find(file);
  const char* from_environment = std::getenv("WARPGRADE_SECRET_SEED");
  if (!secret) return secret;
  sandbox::hide(file.empty() ? from_environment : file);
  if (!arguments.no_sandbox && sandbox::default_mechanism() == sandbox::Mechanism::none) {
    throw UsageError(
        "no sandbox works here, so the program could read the secret seed. grade doctor says what "
        "is missing; --no-sandbox runs it all the same");
  }
  return secret;
}

}  // namespace

Options JudgingArguments::judging_options() {
  return {{"--backend NAME", Choice{&backend, {"auto", "cpu", "gpu"}},
           "auto (the default), cpu (the virtual GPU) or gpu"},
          {"--jobs N", Number<int>{&jobs, 1, 4096},
           "How many programs run at once; by default, one for each core"},
          {"--no-cache", &no_cache, "Build and run again, even if nothing has changed"},
          {"--no-sandbox", &no_sandbox, "Run programs unconfined"},
          {"--secret-seed FILE", &secret_seed,
           "The seed of the lab's secret cases; a class gets one of its own by default"}};
}

int job_count(const JudgingArguments& arguments) {
  if (arguments.jobs) return *arguments.jobs;
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

run::Options judge_options(const JudgingArguments& arguments, int devices) {
  return {.backend = chosen_backend(arguments, devices),
          .use_cache = !arguments.no_cache,
          .sandbox = !arguments.no_sandbox,
          .jobs = job_count(arguments),
          .cases = arguments.cases};
}

run::Options judge_options(const lab::Lab& lab, const JudgingArguments& arguments) {
  run::Options options = judge_options(arguments, lab.limits.devices);
  options.secret_seed = chosen_secret(arguments);
  options.speed_meter = run::make_speed_meter(lab, options.sandbox, note);
  return options;
}

void confirm_if_unconfined(const run::Options& options) {
  if (!options.sandbox || sandbox::default_mechanism() != sandbox::Mechanism::none) return;
  warn("no sandbox works on this machine, so the program runs unconfined; see grade doctor");
  const char* named = std::getenv("WARPGRADE_SANDBOX");
  if ((named != nullptr && *named != '\0') || !has_person_to_ask()) return;
  if (agrees_to("It could read and change your files. Run it all the same?")) return;
  throw UsageError("nothing was run. For a program that you trust, give --no-sandbox");
}

}  // namespace warpgrade::cli
