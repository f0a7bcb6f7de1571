#pragma once

// One attempt at a build: the staged sources, and compilers run on them in the sandbox.

#include <optional>
#include <string>
#include <vector>

#include "compile/cache.h"
#include "compile/sources.h"
#include "compile/tools.h"

namespace warpgrade::compile {

inline constexpr const char* kProgramName = "program";

/// What a sequence of steps has come to. After one fails, the rest are skipped.
struct Progress {
  std::string log;
  bool failed = false;
  /// Why, if the log does not say: the compiler met a limit, or cannot translate valid code.
  std::optional<Finding> cause;

  /// Joins steps that ran beside these.
  void add(const Progress& other);
};

class StagedBuild {
 public:
  /// Writes the mended sources to a scratch folder in the cache.
  StagedBuild(const Request& request, const Sources& sources, Target target,
              const Workarounds& workarounds, const BuildCache& cache);

  const Request& request() const { return request_; }
  const Sources& sources() const { return sources_; }
  const Workarounds& workarounds() const { return workarounds_; }
  const BuildCache& cache() const { return cache_; }
  const std::vector<Unit>& units() const { return units_; }

  /// A unit's source, relative to the folder that compilers run in.
  std::string source_of(const Unit& unit) const;

  /// Where a unit's intermediate file with this extension belongs.
  fs::path scratch_file(const Unit& unit, std::string_view extension) const;

  /// The folder of the program and all that it needs.
  const CacheEntry& product() const { return product_; }

  /// Warpgrade's include folders, and those of the request's macros that its headers may heed.
  Arguments header_flags() const;

  /// The request's include folders and other macros, which precompiled headers never see.
  Arguments request_flags() const;

  /// The wb library and the request's, found at run time where they lie now.
  Arguments library_flags() const;

  /// A source can name any file for its compiler to open. What a compiler made of it cannot.
  enum class Reads : bool { source, compiled };

  /// Throws GraderFailure if the compiler crashes or the disk is full.
  void run(Progress& progress, const Arguments& command, const std::vector<fs::path>& readable = {},
           Reads reads = Reads::source) const;

  /// Links the units' objects, which follow `linker`, into the product.
  void link(Progress& progress, const Arguments& linker, const Arguments& libraries) const;

 private:
  const Request& request_;
  const Sources& sources_;
  Target target_;
  Workarounds workarounds_;
  const BuildCache& cache_;
  std::vector<Unit> units_;
  CacheEntry scratch_;
  CacheEntry product_;
};

/// share/warpgrade/NAME with links resolved, as the sandbox needs it.
fs::path header_folder(std::string_view name);

/// Flags that make clang or g++ accept what nvcc and Visual C++ do.
Arguments lenient_flags(Language language);

/// Builds a program with no device code of CUDA's. `libraries` follow the request's.
Progress build_with_host_compiler(const StagedBuild& staged, Arguments (*flags_for)(Language),
                                  const Arguments& libraries);

}  // namespace warpgrade::compile
