#include "run/free_run.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "run/declarations.h"
#include "run/programs.h"
#include "run/schedule.h"
#include "run/slowdown.h"
#include "run/too_large.h"
#include "run/unset_trials.h"
#include "score/score.h"
#include "source/constants.h"
#include "store/working_copy.h"

namespace warpgrade::run {
namespace {

constexpr const char* kFreeRunTest = "run";

/// Also finds the paths in `--input=a.raw` and in wb's `-i a.raw,b.raw`.
std::vector<fs::path> paths_named_in(const std::vector<std::string>& arguments) {
  std::vector<fs::path> paths;
  for (const std::string_view argument : arguments) {
    std::vector<std::string_view> words = split(argument.substr(argument.find('=') + 1), ',');
    words.push_back(argument);
    for (const std::string_view word : words) {
      std::error_code ignored;
      if (word.empty() || !fs::exists(word, ignored)) continue;
      paths.push_back(fs::absolute(word).lexically_normal());
      paths.push_back(fs::weakly_canonical(word, ignored));
    }
  }
  return paths;
}

/// Where the program runs: a copy of the current folder, unless it may change files.
class RunFolder {
 public:
  explicit RunFolder(const FreeRun& run) : named_(paths_named_in(run.arguments)) {
    if (!run.in_place) copy_.emplace(fs::current_path(), named_);
  }

  fs::path path() const { return copy_ ? copy_->path() : fs::current_path(); }

  void prepare(sandbox::Command& command, const std::vector<std::string>& arguments) const {
    for (const std::string& argument : arguments) {
      command.arguments.push_back(copy_ ? copy_->redirect(argument) : argument);
    }
    command.readable.insert(command.readable.end(), named_.begin(), named_.end());
    if (!copy_) return;
    command.readable.push_back(fs::current_path());
    command.writable.push_back(copy_->root());
  }

  std::vector<std::string> save() const {
    return copy_ ? copy_->save() : std::vector<std::string>();
  }

 private:
  std::vector<fs::path> named_;
  std::optional<store::WorkingCopy> copy_;
};

backend::Job free_job(const backend::Launch& launch, const FreeRun& run, const RunFolder& folder) {
  backend::Job job = backend::job_for(launch, run.limits, folder.path());
  sandbox::Command& command = job.command;
  folder.prepare(command, run.arguments);
  // The folder is the user's own and may be huge, and a person may be slow to type.
  command.limits.disk_bytes = command.limits.files = 0;
  if (::isatty(STDIN_FILENO) != 0) command.limits.idle_seconds = 0;
  return job;
}

/// Reads piped or redirected input, and puts it back for the run that follows.
std::string copy_of_standard_input() {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  if (::isatty(STDIN_FILENO) != 0 || ::poll(&input, 1, 200) <= 0) return {};
  std::string text;
  std::array<char, 65536> buffer;
  for (ssize_t count; (count = ::read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), count);
  }
  const int copy = ::memfd_create("input", MFD_CLOEXEC);
  const bool replaced = ::pwrite(copy, text.data(), text.size(), 0) == std::ssize(text) &&
                        ::dup2(copy, STDIN_FILENO) >= 0;
  ::close(copy);
  if (!replaced) throw GraderFailure("cannot keep a copy of standard input");
  return text;
}

model::CaseEvidence evidence_of(const backend::Execution& execution) {
  model::CaseEvidence seen{.name = kFreeRunTest,
                           .output_right = true,
                           .findings = backend::findings_of(execution, false),
                           .profile = execution.transcript.profile};
  seen.cpu_seconds = execution.outcome.cpu_seconds;
  return seen;
}

/// Runs the program once more, and keeps neither its output nor its files.
backend::Execution run_aside(const backend::Launch& launch, FreeRun run, int spoiling,
                             std::string input = {}) {
  run.in_place = false;
  const RunFolder folder(run);
  backend::Job job = free_job(launch, run, folder);
  job.spoiling = spoiling;
  job.command.input = std::move(input);
  return launch.backend->execute(std::move(job));
}

/// The program has shown its output already, so it is not run again with more time.
void excuse_slow_checks(model::CaseEvidence& seen, const Programs& programs, const FreeRun& run) {
  const auto quietly = [&](const backend::Launch& launch, const lab::Limits& /*limits*/) {
    // Only a file can be read again. A program that lacks its input fails, and keeps its timeout.
    const bool has_file = fs::is_regular_file("/dev/stdin");
    return evidence_of(run_aside(launch, run, 0, has_file ? read_file("/dev/stdin") : ""));
  };
  if (checks_took_the_time(seen, programs, run.limits, quietly))
    excuse_timeout(seen, "Raise --seconds.");
}

/// A program with a window runs until it is closed, so its first frames give its verdict. It may
/// well free its memory when a key is pressed.
void accept_closed_window(std::vector<Finding>& findings, const backend::Execution& execution) {
  for (const channel::NamedRecord& record : execution.transcript.records) {
    if (record.name != channel::kWindowClosed || !record.fields.contains("message")) continue;
    std::erase_if(findings, [](const Finding& finding) { return finding.kind == Kind::leak; });
    for (Finding& finding : findings) {
      if (finding.message == record.fields.at("message")) finding.severity = Severity::warning;
    }
  }
}

/// Checks a program that is about to run on a real GPU. Only that run's files are saved.
model::CaseEvidence check_beforehand(const Programs& programs, const FreeRun& run,
                                     model::Evidence& evidence) {
  const std::string input = copy_of_standard_input();
  const RunFolder folder(run);
  const auto quiet_job = [&](const backend::Launch& launch) {
    backend::Job job = free_job(launch, run, folder);
    job.command.input = input;
    return job;
  };
  model::CaseEvidence checked;
  if (programs.twin) {
    checked = evidence_of(programs.twin->backend->execute(quiet_job(*programs.twin)));
    if (has_error(checked, Kind::timeout)) {
      evidence.notes.emplace_back("The virtual GPU checked only the start of the run.");
    }
    if (!twin_gave_up(checked)) return checked;
    note_twin_gave_up(programs, evidence);
  }
  const auto [found, gap] = check_with_outside_tool(programs, quiet_job(*programs.main));
  note_gap(evidence, gap);
  checked.findings.insert(checked.findings.end(), found.begin(), found.end());
  return checked;
}

/// A program that is sized for a real card runs out of whatever limit it meets first.
void suggest_smaller_size(model::CaseEvidence& seen, const intake::Submission& submission,
                          const FreeRun& run) {
  for (Finding& finding : seen.findings) {
    if (!may_come_of_size(finding)) continue;
    std::string options;
    for (const source::ProgramSize& size : source::sizes_of(submission.files)) {
      if (!run.settings.contains(size.name))
        options += fmt::format(" --set {}={:.0f}", size.name, size.smaller);
    }
    if (options.empty()) return;
    finding.hint += fmt::format(" To try a smaller size without an edit, add{}.", options);
  }
}

std::optional<int> observe_freely(const intake::Submission& submission, const FreeRun& run,
                                  const Options& options, model::Evidence& evidence) {
  source::Project project = submission.project;
  std::ranges::copy(run.libraries, std::back_inserter(project.libraries));
  const Programs programs =
      build_programs({.files = submission.files,
                      .project = project,
                      .settings = run.settings,
                      .defines = run.defines,
                      .include_dirs = run.include_dirs},
                     backend::choose(lab::Language::cuda, options.backend), options);
  programs.describe_in(evidence);
  if (!programs.main) return std::nullopt;
  std::optional<model::CaseEvidence> checked;
  if (!programs.main_is_inspected()) checked = check_beforehand(programs, run, evidence);

  const RunFolder folder(run);
  backend::Job job = free_job(*programs.main, run, folder);
  job.command.pass_through = true;
  job.cores = options.jobs;
  const backend::Execution execution = programs.main->backend->execute(std::move(job));
  std::ranges::move(folder.save(), std::back_inserter(evidence.notes));
  model::CaseEvidence& seen = evidence.cases.emplace_back(evidence_of(execution));
  excuse_slow_copies(seen, programs, run.limits);
  excuse_slow_checks(seen, programs, run);
  if (ended_as_too_large(execution)) explain_size(seen.findings);
  accept_closed_window(seen.findings, execution);
  if (!run.memory_is_limit) excuse_lack_of_memory(seen.findings, execution);
  try_unset_reads(seen,
                  [&](int spoiling) { return run_aside(*programs.main, run, spoiling).outcome; });
  if (checked) adopt_findings(seen, std::move(*checked));
  suggest_smaller_size(seen, submission, run);
  if (execution.outcome.end != sandbox::End::exited) return std::nullopt;
  return execution.outcome.exit_code;
}

}  // namespace

model::Submission run_freely(const intake::Submission& submission, const FreeRun& run,
                             const Options& options) {
  model::Evidence evidence{.notes = submission.notes};
  for (const source::SourceFile& file : submission.files) {
    evidence.sources.push_back({file.name, to_utf8(file.bytes)});
  }
  std::optional<int> exit_status;
  try {
    exit_status = observe_freely(submission, run, options, evidence);
    locate_declarations(evidence);
    if (!evidence.built && !submission.doubt.empty()) evidence.failure = submission.doubt;
  } catch (const GraderFailure& error) {
    evidence.failure = error.what();
  }
  model::Submission scored = score::score_free_run(kFreeRunTest, evidence);
  scored.exit_status = exit_status;
  return scored;
}

}  // namespace warpgrade::run
