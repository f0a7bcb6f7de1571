#include "batch/slurm_array.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/error.h"
#include "base/text.h"
#include "sandbox/sandbox.h"

namespace warpgrade::batch {
namespace {

sandbox::Outcome run_slurm_tool(std::vector<std::string> words,
                                const std::vector<std::string>& more) {
  words.insert(words.end(), more.begin(), more.end());
  // A person's settings for these tools are filters, which would hide our job or spare it.
  std::vector<std::string> without{"env"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name = split(*entry, '=').front();
    if (name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_") || name == "SBATCH_WAIT") {
      without.insert(without.end(), {"-u", std::string(name)});
    }
  }
  words.insert(words.begin(), without.begin(), without.end());
  sandbox::Command command{.arguments = std::move(words), .limits = sandbox::Limits::none()};
  command.limits.idle_seconds = 300;
  return sandbox::run_trusted(command);
}

QueuedTask::State state_named(std::string_view code) {
  constexpr auto kLost =
      std::to_array<std::string_view>({"BF", "CA", "DL", "F", "NF", "OOM", "PR", "TO"});
  if (std::ranges::count(kLost, code) > 0) return QueuedTask::State::lost;
  if (code == "CD") return QueuedTask::State::completed;
  return code == "PD" ? QueuedTask::State::waiting : QueuedTask::State::running;
}

}  // namespace

SlurmArray::SlurmArray(const fs::path& script, const std::vector<int>& tasks,
                       const std::vector<std::string>& options) {
  if (!sandbox::find_program("sbatch")) {
    throw UsageError("--slurm needs Slurm's sbatch, which is not on the PATH");
  }
  std::vector<std::string> rest = options;
  rest.push_back(script.string());
  const sandbox::Outcome outcome = run_slurm_tool(
      {"sbatch", "--parsable", fmt::format("--array={}", fmt::join(tasks, ","))}, rest);
  const std::vector<std::string_view> lines = split_lines(trim(outcome.output));
  if (!outcome.succeeded() || lines.empty()) {
    throw UsageError(fmt::format("Slurm refused the job: {}", printable(trim(outcome.errors))));
  }
  const std::vector<std::string_view> id_and_cluster = split(lines.back(), ';');
  id_ = id_and_cluster.front();
  if (id_and_cluster.size() > 1) cluster_ = {fmt::format("--clusters={}", id_and_cluster[1])};
}

SlurmArray::~SlurmArray() {
  try {
    cancel(id_);
  } catch (const std::exception&) {
    std::fprintf(stderr, "Slurm job %s may still be running: scancel it\n", id_.c_str());
  }
}

std::optional<std::vector<QueuedTask>> SlurmArray::queued() const {
  const sandbox::Outcome outcome = run_slurm_tool(
      {"squeue", "--noheader", "--array", "--states=all", "--format=%i|%t|%r", "--jobs=" + id_},
      cluster_);
  // Slurm forgets a job some time after it ends.
  const bool forgotten = outcome.errors.find("Invalid job id") != std::string::npos;
  if (!outcome.succeeded() && !forgotten) return std::nullopt;
  std::vector<QueuedTask> tasks;
  for (const std::string_view line : split_lines(outcome.output)) {
    const std::vector<std::string_view> fields = split(trim(line), '|');
    if (fields.size() != 3) continue;
    tasks.push_back(
        {std::string(fields[0]), state_named(fields[1]), printable_line(fields[2], 60)});
  }
  return tasks;
}

void SlurmArray::cancel(const std::string& task) const {
  run_slurm_tool({"scancel", "--quiet", task}, cluster_);
}

}  // namespace warpgrade::batch
