#include "cli/grading.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "base/error.h"
#include "base/text.h"
#include "judge/speed_meter.h"
#include "model/json.h"
#include "report/github.h"
#include "report/terminal.h"
#include "sandbox/sandbox.h"

namespace warpgrade::cli {
namespace {

judge::Backend chosen_backend(const Arguments& arguments) {
  const std::string name = arguments.value("--backend").value_or("auto");
  if (name == "auto") return judge::best_backend();
  if (name == "cpu") return judge::Backend::cpu;
  if (name == "gpu") return judge::Backend::gpu;
  const std::vector<std::string> valid{"auto", "cpu", "gpu"};
  const std::optional<std::string> nearest = nearest_word(name, valid);
  throw UsageError(fmt::format("--backend must be auto, cpu or gpu, not '{}'{}", name,
                               nearest ? fmt::format("; did you mean '{}'?", *nearest) : ""));
}

std::optional<lab::SecretSeed> chosen_secret(const Arguments& arguments) {
  const std::string file = arguments.value("--secret-seed").value_or("");
  std::optional<lab::SecretSeed> secret = lab::SecretSeed::find(file);
  const char* from_environment = std::getenv("WARPGRADE_SECRET_SEED");
  if (secret) sandbox::hide(file.empty() ? from_environment : file);
  return secret;
}

std::optional<double> threshold_percent(const Arguments& arguments) {
  std::optional<std::string> text = arguments.value("--fail-under");
  if (!text) return std::nullopt;
  if (text->ends_with('%')) text->pop_back();
  Arguments plain;
  plain.set("--fail-under", {*text});
  return plain.number("--fail-under", 0, 100);
}

int exit_status(const model::Result& result, Audience audience, const Arguments& arguments) {
  const std::optional<double> threshold = threshold_percent(arguments);
  int status = kExitPassed;
  for (const model::Submission& submission : result.submissions) {
    if (submission.status == model::Status::ungraded) return kExitUngraded;
    const bool enough = threshold
                            ? submission.score * 100 + 1e-6 >= *threshold * submission.max_score
                            : audience == Audience::instructor || model::is_clean(submission);
    if (!enough) status = kExitPointsLost;
  }
  return status;
}

void write_json(const model::Result& result, const std::string& target) {
  const std::string json = model::to_json(result);
  std::error_code ignored;
  if (target == "-") {
    print(json);
  } else if (fs::is_other(target, ignored) || fs::is_symlink(target, ignored)) {
    // Replacing /dev/null or a pipe with a file would be a surprise.
    std::ofstream stream(target);
    if (!(stream << json << std::flush)) throw GraderFailure("cannot write " + target);
  } else {
    write_file(fs::absolute(target), json);
  }
}

int deliver_to(int descriptor, const model::Result& result, Audience audience,
               const Arguments& arguments) {
  const std::optional<std::string> json = arguments.value("--json");
  if (json == "-") descriptor = STDERR_FILENO;
  report::TerminalStyle style = report::terminal_style_for(descriptor);
  style.profile = arguments.has("--profile");
  style.output = arguments.has("--case");
  std::string text;
  if (audience == Audience::instructor) {
    text = report::terminal_class_report(result, style);
  } else {
    for (const model::Submission& submission : result.submissions) {
      text += report::terminal_report(result, submission, style);
    }
  }
  text = report::without_workflow_commands(text);
  // The files come first, since a closed pipe ends this process. Yet one that cannot be written
  // must not lose the report.
  std::exception_ptr failure;
  FileRemarks remarks;
  try {
    if (json && json != "-") write_json(result, *json);
    write_file_reports(result, arguments, remarks);
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  if (descriptor == STDOUT_FILENO) {
    print(text);
  } else {
    std::fputs(text.c_str(), stderr);
  }
  std::ranges::for_each(remarks.notes, note);
  std::ranges::for_each(remarks.warnings, warn);
  if (json == "-") write_json(result, *json);
  if (failure) std::rethrow_exception(failure);
  return exit_status(result, audience, arguments);
}

}  // namespace

std::vector<Option> judging_options() {
  return {{"--backend NAME", "auto (the default), cpu (the virtual GPU) or gpu"},
          {"--jobs N", "How many programs run at once; by default, one for each core"},
          {"--no-cache", "Build and run again, even if nothing has changed"},
          {"--no-sandbox", "Run programs unconfined"},
          {"--secret-seed FILE", "Run the lab's secret cases too, from the seed in this file"}};
}

std::vector<Option> result_options() {
  return std::vector<Option>{
             {"--json FILE", "Write the result as JSON; with -, standard output holds only that"},
             {"--profile", "Show the memory counters beside the source"},
             {"--fail-under PERCENT",
              "Exit with 1 only for a score below this share of the points"},
             {"--show-secrets", "Show the details of one submission's secret cases"}} +
         file_report_options();
}

int job_count(const Arguments& arguments) {
  if (const std::optional<int> jobs = arguments.integer("--jobs", 1, 4096)) return *jobs;
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

judge::Options judge_options(const Arguments& arguments) {
  return {.backend = chosen_backend(arguments),
          .use_cache = !arguments.has("--no-cache"),
          .sandbox = !arguments.has("--no-sandbox"),
          .jobs = job_count(arguments),
          .cases = arguments.values("--case")};
}

judge::Options judge_options(const lab::Lab& lab, const Arguments& arguments) {
  judge::Options options = judge_options(arguments);
  options.secret_seed = chosen_secret(arguments);
  options.speed_meter = judge::make_speed_meter(lab, options.sandbox, note);
  return options;
}

void check_result_options(const Arguments& arguments) {
  threshold_percent(arguments);
  std::error_code ignored;
  if (const auto json = arguments.value("--json"); json && fs::is_directory(*json, ignored)) {
    throw UsageError(fmt::format("--json needs a file, and {} is a folder", *json));
  }
  check_file_reports(arguments);
}

void warn_if_unconfined(const judge::Options& options) {
  if (options.sandbox && sandbox::default_mechanism() == sandbox::Mechanism::none) {
    warn("no sandbox works on this machine, so the program runs unconfined; see grade doctor");
  }
}

int deliver(const model::Result& result, Audience audience, const Arguments& arguments) {
  if (audience == Audience::instructor || arguments.has("--show-secrets")) {
    return deliver_to(STDOUT_FILENO, result, audience, arguments);
  }
  model::Result withheld = result;
  for (model::Submission& submission : withheld.submissions) {
    submission = model::withhold_secrets(std::move(submission));
  }
  return deliver_to(STDOUT_FILENO, withheld, audience, arguments);
}

int deliver_beside_output(const model::Result& result, const Arguments& arguments) {
  // The program's output may have ended in the middle of a line.
  if (::isatty(STDERR_FILENO) != 0) std::fputs("\n", stderr);
  return deliver_to(STDERR_FILENO, result, Audience::student, arguments);
}

}  // namespace warpgrade::cli
