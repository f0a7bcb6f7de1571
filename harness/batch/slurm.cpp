#include "batch/slurm.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <map>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "batch/class_run.h"
#include "batch/progress.h"
#include "batch/shards.h"
#include "batch/slurm_array.h"
#include "model/json.h"

namespace warpgrade::batch {
namespace {

using namespace std::chrono_literals;

constexpr int kSlurmAttempts = 3;
constexpr int kMostUnansweredPolls = 30;
constexpr auto kLongestPollPause = 10'000ms;
/// NFS trusts what it knows of a folder for up to a minute.
constexpr auto kLongestDelivery = 75s;

/// Turns Ctrl-C into an exception, so that the job is cancelled on the way out.
class Interruptions {
 public:
  Interruptions() : on_interrupt_(std::signal(SIGINT, take)), on_end_(std::signal(SIGTERM, take)) {}
  ~Interruptions() {
    std::signal(SIGINT, on_interrupt_);
    std::signal(SIGTERM, on_end_);
  }
  Interruptions(const Interruptions&) = delete;
  Interruptions& operator=(const Interruptions&) = delete;

  static void pause(std::chrono::milliseconds time) {
    for (; time > 0ms && !taken_; time -= 100ms) std::this_thread::sleep_for(100ms);
    if (!taken_) return;
    throw GraderFailure("interrupted: the Slurm job is cancelled, and the same command resumes it");
  }

 private:
  static void take(int) { taken_ = true; }

  static inline std::atomic<bool> taken_ = false;
  void (*on_interrupt_)(int);
  void (*on_end_)(int);
};

std::string quoted_for_shell(std::string_view word) {
  return fmt::format("'{}'", fmt::join(split(word, '\''), R"('\'')"));
}

class SlurmRun {
 public:
  explicit SlurmRun(const SlurmJob& job) : job_(job) { write_script(); }

  std::vector<int> unfinished() const {
    std::vector<int> tasks;
    for (int task = 1; task <= job_.tasks; ++task) {
      if (!results_.contains(task)) tasks.push_back(task);
    }
    return tasks;
  }

  /// Submits the unfinished tasks and follows them until each has a result or is lost.
  void attempt() {
    std::vector<std::string> options{"--job-name=warpgrade", "--open-mode=append",
                                     "--output=" + log_pattern()};
    options.insert(options.end(), job_.sbatch_options.begin(), job_.sbatch_options.end());
    const std::vector<int> tasks = unfinished();
    const SlurmArray array(job_.folder / "task.sh", tasks, options);
    job_.tell(
        fmt::format("submitted Slurm job {} with {}", array.id(), counted(tasks.size(), "task")));
    Progress progress(tasks.size(), "tasks");
    int unanswered = 0;
    auto last_queued = std::chrono::steady_clock::now();
    for (auto pause = 300ms;; pause = std::min(pause + 100ms, kLongestPollPause)) {
      Interruptions::pause(pause);
      std::optional<std::vector<QueuedTask>> queued = array.queued();
      collect(progress);
      unanswered = queued ? 0 : unanswered + 1;
      if (unanswered > kMostUnansweredPolls) throw GraderFailure("squeue no longer answers");
      if (unfinished().empty()) return;
      if (!queued) continue;
      const bool on_the_way = may_still_arrive(array, *queued);
      std::erase_if(*queued, [](const QueuedTask& task) { return task.state >= State::completed; });
      if (!queued->empty()) {
        last_queued = std::chrono::steady_clock::now();
        attend(array, *queued, progress);
      } else if (on_the_way && std::chrono::steady_clock::now() < last_queued + kLongestDelivery) {
        progress.set_remark("waiting for results to arrive");
      } else {
        return;
      }
    }
  }

  model::Result finish(const std::vector<intake::Student>& everyone) {
    const std::vector<int> lost = unfinished();
    if (results_.empty()) {
      throw GraderFailure(fmt::format(
          "no Slurm task finished. Every node must see {} and {}. The log of task 1 ends:\n{}",
          job_.command.front(), job_.folder.string(), log_ending(1)));
    }
    for (const int task : lost) results_[task] = ungraded_shard(task, everyone);
    std::vector<Part> parts;
    parts.reserve(results_.size());
    for (auto& [task, result] : results_) {
      parts.push_back({fmt::format("task {}", task), std::move(result)});
    }
    model::Result merged = merge(std::move(parts));
    std::error_code ignored;
    if (lost.empty()) fs::remove_all(job_.folder, ignored);
    return merged;
  }

 private:
  using State = QueuedTask::State;

  /// A task completes only after writing its result. Of a job that Slurm has forgotten, any may
  /// have.
  bool may_still_arrive(const SlurmArray& array, const std::vector<QueuedTask>& known) const {
    return known.empty() || std::ranges::any_of(unfinished(), [&](int number) {
             const auto task = std::ranges::find(known, fmt::format("{}_{}", array.id(), number),
                                                 &QueuedTask::id);
             return task != known.end() && task->state == State::completed;
           });
  }

  /// Slurm may be set to pass on none of our environment.
  static std::string exports() {
    std::string lines;
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view name = split(*entry, '=').front();
      if (name.starts_with("WARPGRADE_") || name == "PATH" || name == "LD_LIBRARY_PATH" ||
          name == "HOME" || name == "XDG_CACHE_HOME") {
        lines += fmt::format("export {}\n", quoted_for_shell(*entry));
      }
    }
    return lines +
           fmt::format("cd {} 2>/dev/null\n", quoted_for_shell(fs::current_path().string()));
  }

  fs::path file_of(int task, std::string_view extension) const {
    return job_.folder / fmt::format("{}.{}", task, extension);
  }

  /// In Slurm's patterns, "%a" is the task and "%%" a percent sign.
  std::string log_pattern() const {
    const std::string folder = job_.folder.string();
    return fmt::format("{}/%a.log", fmt::join(split(folder, '%'), "%%"));
  }

  std::string log_ending(int task) const {
    constexpr size_t kShownBytes = 1000;
    if (!fs::exists(file_of(task, "log"))) return "(there is no log)";
    const std::string log = read_file(file_of(task, "log"));
    return printable(trim(log.substr(log.size() - std::min(log.size(), kShownBytes))));
  }

  void write_script() const {
    std::vector<std::string> words(job_.command.size());
    std::ranges::transform(job_.command, words.begin(), quoted_for_shell);
    write_file(job_.folder / "task.sh",
               fmt::format("#!/bin/sh\n{}"
                           "unset GITHUB_ACTIONS\n"
                           "task={}/$SLURM_ARRAY_TASK_ID\n"
                           "{} --shard \"$SLURM_ARRAY_TASK_ID/{}\" --json \"$task.json\"\n"
                           "[ $? -ne 2 ] || : >\"$task.refused\"\n"
                           "[ -s \"$task.json\" ]\n",
                           exports(), quoted_for_shell(job_.folder.string()), fmt::join(words, " "),
                           job_.tasks));
  }

  void collect(Progress& progress) {
    // Changing the folder makes NFS look at it afresh.
    write_file(job_.folder / "looked", "");
    for (const int task : unfinished()) {
      if (fs::exists(file_of(task, "refused"))) {
        throw UsageError(fmt::format("Slurm task {} stopped:\n{}", task, log_ending(task)));
      }
      const fs::path file = file_of(task, "json");
      if (!fs::exists(file)) continue;
      try {
        results_[task] = model::parse_result(read_file(file), file.string());
        progress.advance();
      } catch (const UsageError&) {
        // A node that lost power can leave an empty file. Its task is lost like any other.
        fs::remove(file);
      }
    }
  }

  static void attend(const SlurmArray& array, const std::vector<QueuedTask>& queued,
                     Progress& progress) {
    // After a failed launch Slurm holds a task for ever.
    for (const QueuedTask& task : queued) {
      if (task.reason.find("requeued held") != std::string::npos) array.cancel(task.id);
    }
    const auto running = std::ranges::count(queued, State::running, &QueuedTask::state);
    progress.set_remark(running > 0 ? fmt::format("{} running", running)
                                    : "waiting: " + queued.front().reason);
  }

  model::Result ungraded_shard(int task, const std::vector<intake::Student>& everyone) const {
    model::Result result = results_.begin()->second;
    model::Submission lost{.status = model::Status::ungraded};
    lost.reason = fmt::format("its Slurm task was lost {} times: see {}", kSlurmAttempts,
                              file_of(task, "log").string());
    if (!result.submissions.empty()) lost.max_score = result.submissions.front().max_score;
    result.submissions.clear();
    result.shard->index = task;
    for (const intake::Student* student : students_of(*result.shard, everyone)) {
      identify(result.submissions.emplace_back(lost), *student);
    }
    return result;
  }

  const SlurmJob& job_;
  std::map<int, model::Result> results_;
};

}  // namespace

model::Result run_on_slurm(const SlurmJob& job, const std::vector<intake::Student>& everyone) {
  const Interruptions interruptions;
  SlurmRun run(job);
  run.attempt();
  for (int attempt = 2; attempt <= kSlurmAttempts && !run.unfinished().empty(); ++attempt) {
    job.tell(fmt::format("resubmitting lost Slurm tasks: {}", fmt::join(run.unfinished(), ", ")));
    run.attempt();
  }
  return run.finish(everyone);
}

}  // namespace warpgrade::batch
