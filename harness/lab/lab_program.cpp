#include "lab/lab_program.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/build.h"
#include "lab/spec_sections.h"
#include "sandbox/sandbox.h"

namespace warpgrade::lab {
namespace {

/// What the kit exits with when it cannot write a file.
constexpr int kCannotWriteStatus = 3;

fs::path kit_folder() { return share_dir() / "kit"; }

std::vector<source::SourceFile> sources_of(const fs::path& source) {
  std::vector<source::SourceFile> files = {{source.filename().string(), read_file(source)}};
  for (const fs::path& path : entries_of(source.parent_path())) {
    if (path.extension() == ".h" || path.extension() == ".hpp") {
      files.push_back({path.filename().string(), read_file(path)});
    }
  }
  return files;
}

compile::Program build_lab_program(const fs::path& source) {
  compile::Request request;
  request.target = compile::Target::trusted;
  request.files = sources_of(source);
  request.include_dirs = {fs::canonical(kit_folder())};
  compile::Build build = compile::build(request, compile::kTrustedRecipe);
  if (build.program) return std::move(*build.program);
  throw UsageError(fmt::format("{} does not compile:\n{}", source.string(), printable(build.log)));
}

}  // namespace

std::string program_fingerprint(const fs::path& source) {
  Hasher hasher;
  for (const source::SourceFile& file : sources_of(source)) hasher.add(file.name).add(file.bytes);
  for (const fs::path& header : entries_of(kit_folder() / "kit")) hasher.add(read_file(header));
  return hasher.hex();
}

std::string run_lab_program(const fs::path& source, std::vector<std::string> arguments,
                            const Case& test) {
  const compile::Program program = build_lab_program(source);
  sandbox::Command command;
  command.arguments = std::move(arguments);
  command.arguments.insert(command.arguments.begin(), program.executable.string());
  for (const auto& [name, value] : test.params) command.arguments.push_back(name + "=" + value);
  // With small pages, most of the time for a large case goes on page faults.
  command.environment["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1";
  command.limits = sandbox::Limits::none();
  command.limits.cpu_seconds = 1200;
  command.limits.idle_seconds = 120;
  command.limits.output_bytes = sandbox::kMiB;
  const sandbox::Outcome outcome = sandbox::run_trusted(command);
  if (outcome.succeeded()) return outcome.output;

  const std::string_view errors = trim(outcome.errors);
  const std::string message = fmt::format("on the case '{}', {} {}{}{}", test.name, source.string(),
                                          sandbox::describe_end(outcome, command.limits),
                                          errors.empty() ? "" : ": ", printable(errors));
  if (outcome.exit_code == kCannotWriteStatus) throw GraderFailure(message);
  throw UsageError(message);
}

}  // namespace warpgrade::lab
