#include "compile/build.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/diagnostics.h"
#include "compile/staged_build.h"
#include "sandbox/interrupted.h"
#include "source/libraries.h"
#include "source/mend.h"

namespace warpgrade::compile {
namespace {

constexpr size_t kLongestLog = 16'000;

struct Attempt {
  CacheEntry product;  ///< null if it failed
  std::vector<Finding> errors;
  std::string log;
  Workarounds workarounds;
};

std::string key_of(const Request& request) {
  Hasher hasher;
  hasher.add(toolchain_identity(request.target));
  for (const auto* files : {&request.files, &request.supplied}) {
    hasher.add(std::to_string(files->size()));
    for (const source::SourceFile& file : *files) hasher.add(file.name).add(file.bytes);
  }
  hasher.add(source::fingerprint(request.project));
  for (const auto& [name, value] : request.settings) hasher.add("set").add(name).add(value);
  for (const std::string& macro : request.defines) hasher.add("define").add(macro);
  for (const fs::path& folder : request.include_dirs) hash_folder(hasher.add("include"), folder);
  for (const fs::path& library : request.libraries) hasher.add("library").add(stamp_of(library));
  return hasher.hex();
}

/// The next thing to allow, if an error suggests one.
Workarounds widened(const Attempt& failed, const Sources& sources) {
  Workarounds workarounds = failed.workarounds;
  const std::vector<Unit> units = sources.units(workarounds);
  for (const Finding& error : failed.errors) {
    if (error.kind != Kind::compile_error) continue;
    const std::string& message = error.message;
    const auto is_c_unit = [&](const Unit& unit) {
      const File& file = sources.files()[unit.file];
      return unit.language == Language::c && !file.supplied;
    };
    if (sources.line_has(error.place, source::is_microsoft_name)) {
      workarounds.microsoft_c = true;
    } else if (source::contains(message, "did you mean 'std::") &&
               sources.headers().contains("wb.h")) {
      workarounds.using_std = true;
    } else if (source::contains(message, "jump")) {
      workarounds.mend_jumps = true;
    } else if (source::contains(message, "is ambiguous") && !source::contains(message, "call")) {
      workarounds.cpp14 = true;
    } else if (std::ranges::any_of(units, is_c_unit)) {
      workarounds.c_as_cpp = true;
    }
  }
  return workarounds;
}

class Builder {
 public:
  Builder(const Request& request, const BuildCache& cache)
      : request_(request), cache_(cache), sources_(request) {}

  Attempt run(const Recipe& recipe) const {
    if (sources_.units({}).empty()) {
      return {.errors = {{.kind = Kind::compile_error,
                          .message = "there is no C, C++ or CUDA source file to compile"}}};
    }
    Attempt result = persist(recipe);
    if (is_students_error(result) && is_accepted_by(recipe.second_opinion)) {
      Finding first = result.errors.front();
      first.kind = Kind::unsupported;
      first.message = "nvcc accepts this program, but clang does not: " + first.message;
      first.hint = "Grade it with --backend gpu, on a machine with an NVIDIA GPU.";
      result.errors = {first};
    }
    return result;
  }

 private:
  static bool is_students_error(const Attempt& attempt) {
    return !attempt.product && attempt.errors.front().kind == Kind::compile_error;
  }

  bool is_accepted_by(const Recipe* other) const {
    if (other == nullptr) return false;
    try {
      return persist(*other).product != nullptr;
    } catch (const sandbox::Interrupted&) {
      throw;
    } catch (const GraderFailure&) {
      return false;  // a compiler that does not work has no opinion
    }
  }

  /// Tries again for as long as the errors suggest a workaround, and it does no harm.
  Attempt persist(const Recipe& recipe) const {
    Attempt best = attempt(recipe, {});
    while (!best.product && recipe.target != Target::trusted) {
      const Workarounds next = widened(best, sources_);
      if (next == best.workarounds) break;
      Attempt other = attempt(recipe, next);
      const bool is_guess = next.c_as_cpp != best.workarounds.c_as_cpp ||
                            next.cpp14 != best.workarounds.cpp14 ||
                            next.using_std != best.workarounds.using_std;
      const bool spoilt_jumps = next.mend_jumps != best.workarounds.mend_jumps && !other.product &&
                                other.errors.size() >= best.errors.size();
      if (spoilt_jumps || (is_guess && other.errors.size() > best.errors.size())) break;
      best = std::move(other);
    }
    if (!best.product) best.errors = assign_blame(std::move(best.errors), sources_, recipe.target);
    return best;
  }

  Attempt attempt(const Recipe& recipe, const Workarounds& workarounds) const {
    const StagedBuild staged(request_, sources_, recipe.target, workarounds, cache_);
    const Progress progress = recipe.compile(staged);
    Attempt result{.log = progress.log, .workarounds = workarounds};
    if (!progress.failed) {
      result.product = staged.product();
    } else if (progress.cause) {
      result.errors = {*progress.cause};
    } else {
      result.errors = errors_in(progress.log, sources_);
      if (result.errors.empty()) {
        throw GraderFailure("the compiler failed: " + printable_line(progress.log, 600));
      }
    }
    return result;
  }

  const Request& request_;
  const BuildCache& cache_;
  Sources sources_;
};

Program program_in(const CacheEntry& folder, const Request& request, const Recipe& recipe) {
  Program program{.executable = folder->path() / kProgramName, .keep_alive = folder};
  if (recipe.add_needs != nullptr) recipe.add_needs(program, request);
  program.read_only.push_back(prefix_of(*find_host_compiler()) / "lib");
  program.read_only.push_back(folder->path());
  return program;
}

}  // namespace

Build build(const Request& request, const Recipe& recipe) {
  const BuildCache cache = BuildCache::named("builds");
  const std::string key = key_of(request);
  // Everyone in a class needs the lab's generator at the same moment.
  const BuildCache::Lock lock = request.target == Target::trusted ? cache.lock(key) : nullptr;
  if (const CacheEntry found = request.rebuild ? nullptr : cache.find(key)) {
    return {.program = program_in(found, request, recipe), .from_cache = true};
  }
  Attempt result;
  try {
    result = Builder(request, cache).run(recipe);
  } catch (const Unsupported& lack) {
    result.errors = {{.kind = Kind::unsupported, .message = lack.what()}};
  }
  Build built{.findings = std::move(result.errors),
              .log = printable(result.log.substr(0, kLongestLog))};
  if (result.product) {
    cache.publish(*result.product, key);
    built.program = program_in(result.product, request, recipe);
  }
  return built;
}

}  // namespace warpgrade::compile
