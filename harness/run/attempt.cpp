#include "run/attempt.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/error.h"
#include "run/answer.h"
#include "wb/invocation.h"

namespace warpgrade::run {
namespace {

/// A larger input is linked, read-only, and not copied for every run.
constexpr uintmax_t kLargestCopiedInput = 32 << 20;

void stage_input(const fs::path& input, sandbox::Command& command) {
  const fs::path staged = command.folder / input.filename();
  try {
    if (fs::file_size(input) > kLargestCopiedInput) {
      command.readable.push_back(fs::canonical(input));
      fs::create_symlink(command.readable.back(), staged);
    } else {
      fs::copy_file(input, staged, fs::copy_options::overwrite_existing);
      // Programs open inputs with "r+" or std::fstream, and the lab's copy may be read-only.
      fs::permissions(staged, fs::perms::owner_write, fs::perm_options::add);
    }
  } catch (const fs::filesystem_error& error) {
    throw GraderFailure(
        fmt::format("cannot prepare {}: {}", staged.string(), error.code().message()));
  }
}

void add_wb_arguments(const lab::Lab& lab, const PreparedCase& test, sandbox::Command& command) {
  std::vector<std::string> names;
  names.reserve(test.data.inputs.size());
  for (const fs::path& input : test.data.inputs) names.push_back(input.filename());
  const lab::Output& answer = lab.outputs.front();
  const wb::Invocation invocation =
      wb::graded_invocation(names, answer.file, element_type(answer.type));
  command.arguments.insert(command.arguments.end(), invocation.arguments.begin(),
                           invocation.arguments.end());
  command.environment.insert(invocation.environment.begin(), invocation.environment.end());
}

/// A timer that runs in a loop is reported once, with its total.
std::vector<model::Timer> timers_of(const channel::Transcript& transcript) {
  constexpr size_t kMostTimers = 32;
  std::vector<model::Timer> timers;
  for (const channel::Timer& timer : transcript.timers) {
    auto same = std::ranges::find_if(timers, [&](const model::Timer& other) {
      return other.kind == timer.kind && other.label == timer.text;
    });
    if (same == timers.end() && timers.size() == kMostTimers) continue;
    if (same == timers.end()) same = timers.insert(same, {timer.kind, timer.text});
    same->seconds += timer.nanoseconds / 1e9;
  }
  return timers;
}

}  // namespace

sandbox::Command stage_case(const lab::Lab& lab, const PreparedCase& test,
                            const backend::Launch& launch, const lab::Limits& limits,
                            const fs::path& folder) {
  sandbox::Command command = backend::command_for(launch, limits, folder);
  for (const source::SourceFile& file : launch.program.run_files)
    write_file(folder / file.name, file.bytes);
  for (size_t i = 0; i < test.data.inputs.size(); ++i) {
    if (i == 0 && lab.run == lab::RunMode::stdio) {
      command.input = read_file(test.data.inputs[i]);
    } else {
      stage_input(test.data.inputs[i], command);
    }
  }
  if (lab.run == lab::RunMode::wb) add_wb_arguments(lab, test, command);
  command.arguments.insert(command.arguments.end(), test.spec.args.begin(), test.spec.args.end());
  return command;
}

Attempt attempt_case(const lab::Lab& lab, const PreparedCase& test, const backend::Launch& launch,
                     const lab::Limits& limits) {
  const TempDir folder;
  backend::Execution execution =
      backend::execute(stage_case(lab, test, launch, limits, folder.path()));
  Judgement judgement = judge_answers(lab, test, execution, folder.path());

  if (!test.spec.secret)
    spdlog::debug("ran {} in {:.3f} s and {} MiB: the program {}", test.spec.name,
                  execution.outcome.wall_seconds, execution.outcome.peak_memory_bytes >> 20,
                  sandbox::describe_end(execution.outcome, execution.limits));

  model::CaseEvidence evidence{.name = test.spec.name,
                               .output_right = !judgement.finding,
                               .findings = backend::findings_of(execution, !judgement.finding),
                               .output = backend::output_of(execution),
                               .timers = timers_of(execution.transcript),
                               .picture = std::move(judgement.picture)};
  if (judgement.finding) evidence.findings.push_back(std::move(*judgement.finding));
  evidence.profile = backend::profile_of(execution, launch);
  return {std::move(execution), std::move(evidence)};
}

}  // namespace warpgrade::run
