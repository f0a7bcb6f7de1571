#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "model/finding.h"
#include "source/project.h"

namespace warpgrade::compile {

enum class Target {
  cpu,     ///< CUDA for the virtual GPU, with AddressSanitizer on the host code
  gpu,     ///< CUDA for the NVIDIA GPU that is present
  opencl,  ///< a C or C++ host program, linked with the OpenCL loader
  trusted  ///< plain optimised C++20 that is no student's: a lab's generator or checker
};

/// The project's units, or else every source file that no other includes, are compiled and linked.
/// Other files (headers, OpenCL kernels) are there to be included. Copies of wb.h, gputk.h and
/// libwb are left out.
struct Request {
  Target target = Target::cpu;
  std::vector<source::SourceFile> files;
  /// The lab's driver and headers. Each replaces its copy among `files`.
  std::vector<source::SourceFile> supplied;
  source::Project project;
  source::Settings settings;         ///< a name that the program lacks makes it `unsupported`
  std::vector<std::string> defines;  ///< NAME or NAME=VALUE, after the project's
  /// Folders of further headers. Their contents are part of the cache key.
  std::vector<fs::path> include_dirs;
  /// Static libraries to link, such as one in lib_dir(). The wb library is always linked.
  std::vector<fs::path> libraries;
  /// False leaves the checks out of host code and optimises it, to learn what time it needs.
  bool checks_host = true;
  /// Makes a program for the virtual GPU tell which paths its host code took.
  bool traces_host = false;
  /// Rebuilds even what the cache holds. Precompiled headers stay cached.
  bool rebuild = false;
  /// Processor seconds that one compiler step may take before the compile counts as endless.
  /// nvcc, which is slower, gets five times as long.
  double step_seconds = 20;
  bool sandbox = true;
};

/// A built program. Its files stay in the cache for as long as a copy of this object lives.
struct Program {
  fs::path executable;
  /// NAME=VALUE settings that it needs, beyond the channel's and the budget's.
  std::vector<std::string> environment;
  /// What the sandbox must show it, at the same paths, beyond the system's folders.
  std::vector<fs::path> read_only;
  /// Files that it may open in its working folder: the submission's OpenCL kernels.
  std::vector<source::SourceFile> run_files;
  std::shared_ptr<const void> keep_alive;
};

/// With a program, `findings` are warnings. Without one, it holds at least one error. `unsupported`
/// leaves the submission ungraded; the others (`compile-error`, or a limit that the compiler met)
/// are the student's.
struct Build {
  std::optional<Program> program;
  std::vector<Finding> findings;
  std::string log;  ///< what the compilers printed, shortened if long
  bool from_cache = false;
  std::string note;  ///< names the student's files that gave way to the starter's
};

class StagedBuild;
struct Progress;

/// How programs are built for one target. Each back end has its own.
struct Recipe {
  Target target;
  /// Runs the compilers and the linker.
  Progress (*compile)(const StagedBuild& staged);
  /// Adds what a built program needs in order to run. May be null.
  void (*add_needs)(Program& program, const Request& request) = nullptr;
  /// What this one accepts is no fault of the student's, even if the first refuses it. May be null.
  const Recipe* second_opinion = nullptr;
};

/// For Target::trusted.
extern const Recipe kTrustedRecipe;

/// Builds in the sandbox, or finds the same request in the cache. Safe to call from many threads
/// and processes. Throws GraderFailure when a tool is missing or crashes, or the disk is full.
Build build(const Request& request, const Recipe& recipe);

}  // namespace warpgrade::compile
