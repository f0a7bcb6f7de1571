#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "model/finding.h"

namespace warpgrade::compile {

enum class Target {
  cpu,     ///< CUDA for the virtual GPU, with AddressSanitizer on the host code
  gpu,     ///< CUDA for the NVIDIA GPU that is present
  opencl,  ///< a C or C++ host program, linked with the OpenCL loader
  trusted  ///< plain optimised C++20 that is no student's: a lab's generator or checker
};

struct SourceFile {
  std::string name;   ///< relative, with '/'; findings and __FILE__ show this name
  std::string bytes;  ///< as saved, in any encoding
};

/// Every C, C++ or CUDA file that no other file includes is compiled, and all are linked. Other
/// files (headers, OpenCL kernels) are there to be included. Copies of wb.h, gputk.h and libwb are
/// left out.
struct Request {
  Target target = Target::cpu;
  std::vector<SourceFile> files;
  /// The lab's driver and headers. Each replaces any of `files` with the same file name.
  std::vector<SourceFile> supplied;
  std::vector<std::string> defines;  ///< NAME or NAME=VALUE
  /// Folders of further headers. Their contents are part of the cache key.
  std::vector<fs::path> include_dirs;
  /// Static libraries to link, such as one in lib_dir(). The wb library is always linked.
  std::vector<fs::path> libraries;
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
  std::vector<SourceFile> run_files;
  std::shared_ptr<const void> keep_alive;
};

/// Without a program, `findings` holds at least one error. `unsupported` leaves the submission
/// ungraded; the others (`compile-error`, or a limit that the compiler met) are the student's.
struct Build {
  std::optional<Program> program;
  std::vector<Finding> findings;
  std::string log;  ///< what the compilers printed, shortened if long
  bool from_cache = false;
};

/// Builds in the sandbox, or finds the same request in the cache. Safe to call from many threads
/// and processes. Throws GraderFailure when a tool is missing or crashes, or the disk is full.
Build build(const Request& request);

/// Whether the extension, in any case, is that of a file to compile (.cu, .c, .cpp, .cc, .cxx).
bool is_source_name(std::string_view name);

/// Whether a file is part of a course's copy of the wb library, and so no work of the student's.
bool is_wb_library_file(const SourceFile& file);

}  // namespace warpgrade::compile
