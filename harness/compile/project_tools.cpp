#include "compile/project_tools.h"

#include <fmt/core.h>

#include "base/text.h"
#include "compile/staged_build.h"
#include "sandbox/sandbox.h"

namespace warpgrade::compile {
namespace {

constexpr const char* kDatabaseName = "compile_commands.json";

/// A course's exercises share `../common`, so the tools see the repository that a project lies in,
/// or else the folder above it. They never see a home folder.
fs::path surroundings_of(const fs::path& folder) {
  const fs::path home = environment_value("HOME");
  const auto is_too_wide = [&](const fs::path& path) {
    return !path.parent_path().has_relative_path() ||
           (!home.empty() && *home.lexically_relative(path).begin() != "..");
  };
  std::error_code ignored;
  for (fs::path above = folder; !is_too_wide(above); above = above.parent_path()) {
    if (fs::exists(above / ".git", ignored)) return above;
  }
  return is_too_wide(folder.parent_path()) ? folder : folder.parent_path();
}

/// Returns what the tool printed, and sets the listing's failure if it did not succeed.
std::string run_build_tool(Arguments arguments, const fs::path& project, BuildListing& listing) {
  const std::string name = arguments.front();
  const std::optional<fs::path> program = sandbox::find_program(name);
  if (!program || sandbox::default_mechanism() == sandbox::Mechanism::none) {
    listing.failure =
        program ? "there is no sandbox to run " + name + " in" : name + " is not installed";
    return {};
  }
  const Tool tool{.path = fs::canonical(*program)};
  arguments.front() = tool.path;
  sandbox::Command command{.arguments = std::move(arguments),
                           .folder = listing.generated->path(),
                           .readable = folders_of(tool)};
  for (const fs::path& path : folders_of(*find_host_compiler())) command.readable.push_back(path);
  command.readable.insert(
      command.readable.end(),
      {prefix_of(tool) / "share", project, surroundings_of(project), header_folder("cmake")});
  command.limits.cpu_seconds = 30;
  const sandbox::Outcome outcome = sandbox::run(command);
  if (!outcome.succeeded()) {
    listing.failure = fmt::format("{} {}: {}", name, sandbox::describe_end(outcome, command.limits),
                                  printable_line(trim(outcome.errors), 300));
  }
  return outcome.output;
}

void ask_cmake(const fs::path& folder, BuildListing& listing) {
  constexpr uint64_t kMostBytes = 16 * sandbox::kMiB;
  const fs::path modules = header_folder("cmake");
  run_build_tool({"cmake", "-S", folder, "-B", ".", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                  "-DCMAKE_MODULE_PATH=" + modules.string(),
                  "-DCMAKE_PROJECT_INCLUDE_BEFORE=" + (modules / "WithoutToolkit.cmake").string(),
                  "-DCMAKE_POLICY_VERSION_MINIMUM=3.5", "-Wno-dev", "-Wno-deprecated",
                  // Trying the compilers would be most of the time.
                  "-DCMAKE_C_COMPILER_FORCED=ON", "-DCMAKE_CXX_COMPILER_FORCED=ON"},
                 folder, listing);
  listing.database =
      sandbox::read_output_file(listing.generated->path(), kDatabaseName, kMostBytes).contents;
}

}  // namespace

std::optional<BuildListing> list_build(const fs::path& folder) {
  const auto has = [&](const char* name) {
    std::error_code ignored;
    return fs::is_regular_file(folder / name, ignored);
  };
  if (has(kDatabaseName)) {
    return BuildListing{.origin = kDatabaseName, .database = read_file(folder / kDatabaseName)};
  }
  for (const char* name : {"CMakeLists.txt", "GNUmakefile", "makefile", "Makefile"}) {
    if (!has(name)) continue;
    BuildListing listing{.origin = name, .generated = std::make_shared<TempDir>()};
    if (listing.origin == "CMakeLists.txt") {
      ask_cmake(folder, listing);
      // A folder of a larger CMake project often has a Makefile that stands alone.
      if (listing.database.empty() && (has("Makefile") || has("makefile"))) continue;
    } else {
      listing.script = run_build_tool({"make", "--dry-run", "--always-make", "--keep-going",
                                       "--print-directory", "--old-file", name, "-C", folder},
                                      folder, listing);
    }
    return listing;
  }
  // Where the tools that write it usually leave it.
  if (const fs::path built = fs::path("build") / kDatabaseName; has(built.c_str())) {
    return BuildListing{.origin = built, .database = read_file(folder / built)};
  }
  return std::nullopt;
}

}  // namespace warpgrade::compile
