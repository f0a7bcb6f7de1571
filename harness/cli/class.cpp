#include "cli/class.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "batch/class_run.h"
#include "batch/class_seed.h"
#include "batch/progress.h"
#include "batch/shards.h"
#include "batch/slurm.h"
#include "cli/hand_ins.h"
#include "run/speed_meter.h"
#include "sandbox/sandbox.h"

namespace warpgrade::cli {
namespace {

constexpr int kStudentsForEachTask = 20;
constexpr int kMostSlurmTasks = 1000;  ///< Slurm's own default limit on an array

void check_class_options(const GradeArguments& arguments) {
  if (arguments.slurm && arguments.shard) {
    throw UsageError("--slurm makes its own shards: give their number with --slurm-tasks");
  }
  if (arguments.shard) batch::parse_shard(*arguments.shard);
  if (!arguments.slurm) {
    if (arguments.slurm_tasks) throw UsageError("--slurm-tasks needs --slurm");
    if (arguments.gres) throw UsageError("--gres needs --slurm");
    if (!arguments.sbatch.empty()) throw UsageError("--sbatch needs --slurm");
  }
}

void require_sandbox(const GradeArguments& arguments) {
  if (arguments.no_sandbox) return;
  // Under `user`, what one program leaves in /tmp the next can read.
  if (sandbox::default_mechanism() < sandbox::Mechanism::user) return;
  throw UsageError(
      "no sandbox works here, so the students' programs could read and change your files. "
      "grade doctor says what is missing; --no-sandbox runs them all the same");
}

intake::Roster open_class(const lab::Lab& lab, const fs::path& path,
                          const GradeArguments& arguments) {
  intake::Roster roster(path, run::wanted_by(lab), arguments.out.value_or(""));
  const size_t count = roster.students().size();
  const std::string_view platform = intake::name_of(roster.platform());
  note(fmt::format("found {} in {}{}", counted(count, "student"), path.string(),
                   platform.empty() ? "" : fmt::format(", a {} download", platform)));
  for (const std::string& remark : roster.notes()) note(remark);
  return roster;
}

/// Without secret cases, a program that has learnt the public answers by heart would pass.
void choose_seed(const lab::Lab& lab, const intake::Roster& roster, GradeArguments& arguments) {
  if (std::ranges::none_of(lab.cases, &lab::Case::secret)) return;
  const char* named = std::getenv("WARPGRADE_SECRET_SEED");
  if (arguments.secret_seed || (named != nullptr && *named != '\0')) return;
  const auto make = [&] {
    return arguments.shard ? batch::seed_from_class(roster) : batch::random_seed();
  };
  const std::optional<std::string>& json = arguments.json;
  const bool has_file = json && json != "-" && !is_stream(*json);
  if (arguments.out) {
    arguments.secret_seed = batch::kept_seed(store::work_folder(*arguments.out), make);
  } else if (has_file) {
    const fs::path beside = store::work_folder(fs::absolute(*json).parent_path());
    // An earlier seed would not be that of the other machines' shards.
    arguments.secret_seed = arguments.shard
                                ? batch::keep_seed(beside / fs::path(*json).filename(), make())
                                : batch::kept_seed(beside, make);
  } else if (arguments.shard) {
    static const TempDir for_this_run;
    arguments.secret_seed = batch::keep_seed(for_this_run.path(), make());
    return;
  } else {
    arguments.secret_seed = batch::kept_seed(cache_dir("seed"), make);
  }
  note(fmt::format("the secret cases come from the seed in {}", *arguments.secret_seed));
}

model::Result grade_here(const lab::Lab& lab, const fs::path& path, const intake::Roster& roster,
                         const GradeArguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  std::optional<model::Shard> shard;
  if (const auto& text = arguments.shard) shard = batch::parse_shard(*text);
  run::Options options = judge_options(lab, arguments);
  // The progress bar takes the place of its remarks.
  options.speed_meter = run::make_speed_meter(lab, options.sandbox);

  sandbox::hide(path);
  std::vector<fs::path> stores{cache_dir("evidence")};
  if (const auto& out = arguments.out) {
    sandbox::hide(*out);
    stores.push_back(store::work_folder(*out) / "evidence");
  }
  run::EvidenceStore store(stores, options.use_cache);

  // Students run side by side. Only in a small class is there a core left over for their cases.
  const int jobs = options.jobs;
  const size_t students = roster.students().size() / (shard ? shard->count : 1);
  options.jobs = std::max<int>(1, jobs / std::max<size_t>(students, 1));
  batch::ClassRun run = batch::run_class({lab, std::move(options)}, roster, store, jobs, shard);

  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  note(fmt::format("went through {}{} in {}, reusing stored runs for {}",
                   with_commas(run.result.submissions.size()),
                   shard ? fmt::format(" (shard {}/{})", shard->index, shard->count) : "",
                   batch::describe_duration(time.count()), with_commas(run.reused)));
  return std::move(run.result);
}

std::vector<std::string> task_command(const lab::Lab& lab, const fs::path& path, int cores,
                                      const GradeArguments& arguments) {
  // Left to themselves, nodes with and without a GPU would give results that do not merge.
  const std::string backend = arguments.backend.value_or(arguments.gres ? "auto" : "cpu");
  std::vector<std::string> words{executable_path(), lab.folder, "--class", fs::absolute(path),
                                 "--backend",       backend,    "--jobs",  std::to_string(cores)};
  if (arguments.no_cache) words.emplace_back("--no-cache");
  if (arguments.no_sandbox) words.emplace_back("--no-sandbox");
  if (const auto& seed = arguments.secret_seed) {
    words.insert(words.end(), {"--secret-seed", fs::absolute(*seed)});
  }
  for (const std::string& name : arguments.cases) words.insert(words.end(), {"--case", name});
  return words;
}

model::Result grade_on_slurm(const lab::Lab& lab, const fs::path& path,
                             const intake::Roster& roster, const GradeArguments& arguments) {
  const int cores = arguments.jobs.value_or(1);
  const int students = static_cast<int>(roster.students().size());
  const int tasks = arguments.slurm_tasks.value_or(1 + (students - 1) / kStudentsForEachTask);
  const auto& out = arguments.out;
  const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::seconds(1);
  batch::SlurmJob job{
      .command = task_command(lab, path, cores, arguments),
      .tasks = std::min({tasks, students, kMostSlurmTasks}),
      .sbatch_options = {fmt::format("--cpus-per-task={}", cores)},
      .folder = (out ? store::work_folder(fs::absolute(*out)) : cache_dir("slurm")) /
                fmt::format("slurm-{}-{}", now, ::getpid()),
      .tell = note};
  if (const auto& gres = arguments.gres) job.sbatch_options.push_back("--gres=" + *gres);
  for (const std::string& option : arguments.sbatch) {
    job.sbatch_options.push_back(option.starts_with('-') ? option : "--" + option);
  }
  return batch::run_on_slurm(job, roster.students());
}

}  // namespace

Options GradeArguments::class_options() {
  return {
      {"--class PATH", &class_path, "Grade everyone in a folder, or a course platform's download"},
      {"--shard I/N", &shard,
       "Grade only the I-th of N parts of the class; grade merge joins them"},
      {"--slurm", &slurm, "Grade the class as a Slurm job array, with --jobs cores for each task"},
      {"--slurm-tasks N", Number<int>{&slurm_tasks, 1, kMostSlurmTasks},
       "The size of the array; by default, a task for every 20 students"},
      {"--gres SPEC", &gres, "What each Slurm task needs, such as gpu:1"},
      {"--sbatch OPTION...", &sbatch, "A further option for sbatch, such as partition=short"}};
}

int grade_class(const lab::Lab& lab, const fs::path& path, const GradeArguments& given) {
  check_class_options(given);
  if (!given.slurm) require_sandbox(given);
  const intake::Roster roster = open_class(lab, path, given);
  GradeArguments arguments = given;
  choose_seed(lab, roster, arguments);
  model::Result result = arguments.slurm ? grade_on_slurm(lab, path, roster, arguments)
                                         : grade_here(lab, path, roster, arguments);
  add_hand_ins(result, lab, roster, arguments.out);
  return deliver(std::move(result), Audience::instructor, arguments);
}

}  // namespace warpgrade::cli
