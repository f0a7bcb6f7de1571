#include "lab/lab_program.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/hash.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/build.h"
#include "lab/program_files.h"
#include "lab/spec_sections.h"
#include "source/constants.h"
#include "source/starter_functions.h"
#include "source/tokens.h"

namespace warpgrade::lab {
namespace {

/// What the kit exits with when it cannot write a file.
constexpr int kCannotWriteStatus = 3;

fs::path kit_folder() { return fs::canonical(share_dir() / "kit"); }

LabProgram build_lab_program(const fs::path& source, const source::Assignment& assignment,
                             source::Settings settings) {
  compile::Request request{
      .target = compile::Target::trusted,
      .files = files_of_program(source),
      .supplied = assignment.supplied,
      .project = {.defines = assignment.project.defines, .libraries = assignment.project.libraries},
      // A driver may include CUDA's headers for their types.
      .include_dirs = {kit_folder(), share_dir() / "cuda"}};
  const bool has_main = source::defines_function(request.files, "main");
  const auto is_given = [&](const source::SourceFile& file) {
    return std::ranges::any_of(request.files, [&](const source::SourceFile& own) {
      return source::replaces(file.name, own.name);
    });
  };
  std::erase_if(request.supplied, [&](const source::SourceFile& file) {
    return is_given(file) || (has_main && source::is_source_name(file.name));
  });
  for (const source::SourceFile& file : assignment.starter) {
    if (!source::is_source_name(file.name) && !is_given(file)) request.files.push_back(file);
  }
  std::erase_if(settings, [&](const auto& setting) {
    return source::unknown_setting({setting}, request.files, request.project, {}) &&
           source::unknown_setting({setting}, request.supplied, {}, {});
  });
  request.settings = std::move(settings);
  const compile::Build build = compile::build(request, compile::kTrustedRecipe);
  if (build.program) return {source, {build.program->executable}, build.program->keep_alive};
  throw UsageError(fmt::format("{} does not compile:\n{}", source.string(),
                               build.log.empty() ? build.findings.front().message : build.log));
}

/// An archive or an editor may have lost a script's mode, or put a CR after its first line.
std::vector<std::string> interpreter_of(const fs::path& script) {
  const std::string text = read_file(script);
  std::vector<std::string> words;
  if (text.starts_with("#!")) {
    for (const auto word : split_words(split_lines(text).front().substr(2)))
      words.emplace_back(word);
  } else if (script.extension() == ".py") {
    words = {"python3"};
  } else if (::access(script.c_str(), X_OK) != 0) {
    throw UsageError(
        fmt::format("{} cannot be run: it is not C++ or Python, starts with no #! line, "
                    "and is not executable",
                    script.string()));
  }
  if (!words.empty() && !sandbox::find_program(words.front())) {
    throw UsageError(
        fmt::format("{} needs {}, which is not installed", script.string(), words.front()));
  }
  return words;
}

bool reads_seed_from_environment(const fs::path& program) {
  return std::ranges::any_of(files_of_program(program), [](const source::SourceFile& file) {
    return std::ranges::any_of(
        std::array{"kit/generator.h", "kit/checker.h", "from kit import", "import kit",
                   "WARPGRADE_CASE_SEED"},
        [&](const char* words) { return source::contains(file.bytes, words); });
  });
}

/// Gives nothing away, and is still a fit seed for a program that reads its own arguments.
std::string stand_in_for(const std::string& seed) {
  return std::to_string(std::stoull(Hasher().add(seed).hex().substr(0, 16), nullptr, 16));
}

}  // namespace

std::string program_fingerprint(const fs::path& source) {
  Hasher hasher;
  for (const source::SourceFile& file : files_of_program(source))
    hasher.add(file.name).add(file.bytes);
  for (const fs::path& part : entries_of(kit_folder() / "kit")) {
    if (fs::is_regular_file(part)) hasher.add(read_file(part));
  }
  return hasher.hex();
}

LabProgram prepare_lab_program(const fs::path& source, const source::Assignment& assignment,
                               const source::Settings& settings) {
  if (source::is_source_name(source.string()))
    return build_lab_program(source, assignment, settings);
  LabProgram program{source, interpreter_of(source)};
  program.command.push_back(source);
  return program;
}

std::string run_lab_program(const LabProgram& program, sandbox::Command command, const Case& test) {
  command.arguments.insert(command.arguments.begin(), program.command.begin(),
                           program.command.end());
  const char* modules = std::getenv("PYTHONPATH");
  command.environment.insert(
      {// With small pages, most of the time for a large case goes on page faults.
       {"GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"},
       {"PYTHONPATH",
        kit_folder().string() + (modules != nullptr ? std::string(":") + modules : "")},
       {"PYTHONDONTWRITEBYTECODE", "1"},
       // Else the order of a set, and so a case, would differ from run to run.
       {"PYTHONHASHSEED", "0"}});
  command.limits = sandbox::Limits::none();
  command.limits.cpu_seconds = 1200;
  command.limits.idle_seconds = 120;
  command.limits.output_bytes = std::max(sandbox::kMiB, test.limits.output_bytes);
  const sandbox::Outcome outcome = sandbox::run_trusted(command);
  if (outcome.succeeded()) return outcome.output;

  const std::string_view errors = trim(outcome.errors);
  const std::string message =
      fmt::format("on the case '{}', {} {}{}{}", test.name, program.source.string(),
                  sandbox::describe_end(outcome, command.limits), errors.empty() ? "" : ": ",
                  printable(errors));
  if (outcome.exit_code == kCannotWriteStatus) throw GraderFailure(message);
  throw UsageError(message);
}

std::string run_lab_program(const fs::path& source, std::vector<std::string> arguments,
                            uint64_t seed, const Case& test) {
  const std::string digits = std::to_string(seed);
  arguments.push_back(test.secret && reads_seed_from_environment(source) ? stand_in_for(digits)
                                                                         : digits);
  for (const auto& [name, value] : test.params) arguments.push_back(name + "=" + value);
  return run_lab_program(
      prepare_lab_program(source),
      {.arguments = std::move(arguments), .environment = {{"WARPGRADE_CASE_SEED", digits}}}, test);
}

}  // namespace warpgrade::lab
