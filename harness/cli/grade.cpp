#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "batch/shorten.h"
#include "cli/class.h"
#include "cli/grade_arguments.h"
#include "cli/watch.h"
#include "lab/catalog.h"
#include "sandbox/sandbox.h"

namespace warpgrade::cli {
namespace {

/// The first word may also be a misspelt command, or a file with the lab's name forgotten.
lab::Lab lab_to_grade(const std::string& word) {
  try {
    return lab::find_lab(word);
  } catch (const UsageError&) {
    if (source::is_source_name(word)) {
      throw UsageError(
          fmt::format("name the lab first (grade LAB {0}), or check it with no lab (grade run {0})",
                      shell_word(word)));
    }
    std::vector<std::string> names;
    for (const Command& command : commands()) names.push_back(command.name);
    for (const fs::path& folder : lab::lab_folders()) names.push_back(folder.filename());
    const std::string nearest = nearest_word(word, names).value_or("");
    if (nearest.empty() || std::ranges::count(commands(), nearest, &Command::name) == 0 ||
        fs::exists(word)) {
      throw;
    }
    throw UsageError(fmt::format("no lab or command is named '{}'; did you mean the command '{}'?",
                                 word, nearest));
  }
}

std::string command_to_rerun(const GradeArguments& arguments) {
  std::string command = "grade " + shell_word(arguments.lab);
  for (const std::string& path : arguments.paths) command += " " + shell_word(path);
  if (arguments.backend) command += " --backend " + shell_word(*arguments.backend);
  if (arguments.secret_seed) command += " --secret-seed " + shell_word(*arguments.secret_seed);
  if (arguments.no_sandbox) command += " --no-sandbox";
  if (arguments.show_secrets) command += " --show-secrets";
  return command;
}

std::string id_of(const std::vector<fs::path>& paths, const intake::Submission& submission) {
  if (paths.size() != 1 && !submission.program.empty()) return submission.program;
  const fs::path path = (paths.empty() ? fs::current_path() : fs::absolute(paths.front()));
  const fs::path tidy = path.lexically_normal();
  return to_utf8((tidy.has_filename() ? tidy : tidy.parent_path()).filename().string());
}

int grade_one(const run::Judge& judge, const ReadSubmission& read,
              const std::vector<fs::path>& paths, const GradeArguments& arguments) {
  const auto grade = [&](const intake::Submission& submission) {
    model::Result result = judge.empty_result();
    {
      const Waiting waiting("building and running");
      result.submissions.push_back(
          judge.score(judge.observe_cached(submission), command_to_rerun(arguments)));
    }
    batch::shorten_sources(result.submissions.back());
    result.submissions.back().id = id_of(paths, submission);
    const int status = deliver(result, Audience::student, arguments);
    if (submission.problem == intake::Problem::ambiguous && paths.size() == 1) {
      note(fmt::format("if it holds several students' work: grade {} --class {}",
                       shell_word(arguments.lab), shell_word(paths.front())));
    }
    return status;
  };
  confirm_if_unconfined(judge.options());
  if (arguments.watch) watch(read, grade);
  return grade(read());
}

int grade_examples(const lab::Lab& lab, run::Options options, const GradeArguments& arguments) {
  std::vector<lab::Solution> examples = lab.solutions;
  std::erase_if(examples, [&](const lab::Solution& example) {
    return example.backend != lab::Backend::any &&
           lab::name_of(example.backend) != lab::name_of(options.backend);
  });
  if (examples.empty() || arguments.watch) {
    throw UsageError(
        fmt::format("there is no source file in this folder: name one, or begin with "
                    "grade start {}",
                    shell_word(arguments.lab)));
  }
  const int jobs = std::exchange(options.jobs, 1);
  const run::Judge judge(lab, std::move(options));
  note(
      fmt::format("no path and no source here, so grading the lab's {} example solutions, right "
                  "and wrong, as a class",
                  examples.size()));
  model::Result result = judge.empty_result();
  result.submissions.resize(examples.size());
  std::optional<Waiting> waiting(std::in_place, "building and running");
  parallel_for(examples.size(), jobs, [&](size_t i) {
    const intake::Submission example = intake::read_submission({examples[i].path}, judge.wanted());
    const std::string rerun =
        fmt::format("grade {} {}", shell_word(arguments.lab), shell_word(examples[i].path));
    result.submissions[i] = judge.score(judge.observe_cached(example), rerun);
    result.submissions[i].id = examples[i].name;
  });
  waiting.reset();
  const int status = deliver(result, Audience::instructor, arguments);
  const fs::path& last = examples.back().path;
  const fs::path from_here = fs::proximate(last);
  note(fmt::format("for one of them in full: grade {} {}", shell_word(arguments.lab),
                   shell_word(*from_here.begin() == ".." ? last : from_here)));
  return status;
}

std::optional<fs::path> class_folder_for(const lab::Lab& lab, const std::string& typed) {
  std::vector<std::string> names = lab.aliases;
  names.insert(names.begin(), lab.name);
  // The word that was typed comes first.
  std::ranges::stable_partition(names, [&](const std::string& name) { return name == typed; });
  for (const std::string& name : names) {
    if (fs::path folder = fs::path("submissions") / name; fs::is_directory(folder)) {
      return folder;
    }
  }
  return std::nullopt;
}

int grade_without_path(const lab::Lab& lab, const GradeArguments& arguments) {
  const std::optional<fs::path> folder = class_folder_for(lab, arguments.lab);
  if (folder && !arguments.watch) {
    note(fmt::format("no path given, so grading {}/ as a class", folder->string()));
    return grade_class(lab, *folder, arguments);
  }
  const run::Judge judge(lab, judge_options(lab, arguments));
  const auto read = [&] { return intake::read_loose_sources(fs::current_path(), judge.wanted()); };
  const intake::Submission found = read();
  if (found.problem == intake::Problem::no_source) {
    return grade_examples(lab, judge.options(), arguments);
  }
  note(fmt::format("no path given, so grading {} in the current folder",
                   !found.program.empty() ? found.program
                   : found.files.empty()  ? "the source"
                                          : found.files.front().name));
  return grade_one(judge, read, {}, arguments);
}

void refuse_mixed_modes(const GradeArguments& arguments) {
  if (arguments.class_path && !arguments.paths.empty()) {
    throw UsageError("give either --class PATH or one submission's paths, not both");
  }
  if (arguments.watch && (arguments.class_path || arguments.json == "-")) {
    throw UsageError("--watch works on one submission, and not with --json -");
  }
  if (arguments.paths.empty()) return;
  if (arguments.shard) throw UsageError("--shard needs --class PATH");
  if (arguments.slurm) throw UsageError("--slurm needs --class PATH");
}

int run_grade(const GradeArguments& arguments) {
  refuse_mixed_modes(arguments);
  check_result_options(arguments);
  [[maybe_unused]] const std::future<void> trying = sandbox::try_mechanisms_ahead();
  const lab::Lab lab = lab_to_grade(arguments.lab);
  if (const auto& path = arguments.class_path) return grade_class(lab, *path, arguments);
  if (arguments.paths.empty()) return grade_without_path(lab, arguments);

  const std::vector<fs::path> paths(arguments.paths.begin(), arguments.paths.end());
  const run::Judge judge(lab, judge_options(lab, arguments));
  const auto read = [&] { return intake::read_submission(paths, judge.wanted()); };
  return grade_one(judge, read, paths, arguments);
}

const Registration grade_registration(
    run_grade,
    {
        .summary = "Grade one submission, or with --class a whole class",
        .examples = {{"grade lab7 histogram.cu", "Grade one file"},
                     {"grade lab7 histogram.cu --watch", "Grade it again on every save"},
                     {"grade matmul matmul.cu --profile", "See how each line uses memory"},
                     {"grade lab7",
                      "Grade submissions/lab7/ as a class if it is there, else the source "
                      "in this folder, else the lab's examples"},
                     {"grade lab7 --class download.zip --out results",
                      "Grade a course platform's download, and write the reports"}},
    });

}  // namespace
}  // namespace warpgrade::cli
