#include "compile/build.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/diagnostics.h"
#include "compile/lab_files.h"
#include "compile/staged_build.h"
#include "compile/workarounds.h"
#include "sandbox/interrupted.h"

namespace warpgrade::compile {
namespace {

constexpr size_t kLongestLog = 16'000;
constexpr size_t kMostAttempts = 20;
/// Beside a program in the cache, if the compilers warned of anything.
constexpr const char* kWarningsName = "warnings.log";

struct Attempt {
  CacheEntry product;  ///< null if it failed
  std::vector<Diagnostic> errors;
  std::string log;
  Workarounds workarounds;
};

std::string key_of(const Request& request) {
  Hasher hasher;
  hasher.add(toolchain_identity(request.target)).add(request.checks_host ? "" : "unchecked");
  for (const auto* files : {&request.files, &request.supplied}) {
    hasher.add(std::to_string(files->size()));
    for (const source::SourceFile& file : *files) hasher.add(file.name).add(file.bytes);
  }
  hasher.add(source::fingerprint(request.project));
  for (const auto& [name, value] : request.settings) hasher.add("set").add(name).add(value);
  for (const std::string& macro : request.defines) hasher.add("define").add(macro);
  if (request.traces_host) hasher.add("traces host");
  for (const fs::path& folder : request.include_dirs) hash_folder(hasher.add("include"), folder);
  for (const fs::path& library : request.libraries) hasher.add("library").add(stamp_of(library));
  return hasher.hex();
}

bool has_error_on_line(const Attempt& attempt, const Place& place) {
  return std::ranges::any_of(attempt.errors, [&](const Diagnostic& error) {
    return error.finding.place.file == place.file && error.finding.place.line == place.line;
  });
}

/// A compiler stops at its first faulty file, so curing all of one may show more in the next.
bool is_better(const Attempt& after, const Attempt& before) {
  const size_t cured = std::ranges::count_if(before.errors, [&](const Diagnostic& error) {
    return !has_error_on_line(after, error.finding.place);
  });
  // These are guesses, which can turn one error into many.
  const Workarounds& was = before.workarounds;
  const Workarounds& now = after.workarounds;
  const bool is_guess =
      now.c_as_cpp != was.c_as_cpp || now.cpp14 != was.cpp14 || now.using_std != was.using_std;
  return after.product || cured == before.errors.size() ||
         after.errors.size() < before.errors.size() ||
         (cured > 0 && (!is_guess || after.errors.size() == before.errors.size())) ||
         now.refused != was.refused || now.microsoft_c != was.microsoft_c;
}

Finding as_clangs_alone(Finding error, std::string_view because) {
  error.kind = Kind::unsupported;
  error.message = fmt::format("{}, but clang does not: {}", because, error.message);
  error.hint = "Grade it with --backend gpu, on a machine with an NVIDIA GPU.";
  return error;
}

/// A variable whose scope a mend has ended may still have been in use.
void drop_errors_of_our_making(Attempt& failed, const Attempt& before) {
  const Finding& first = before.errors.front().finding;
  std::erase_if(failed.errors, [&](const Diagnostic& error) {
    return error.stage == Diagnostic::Stage::meaning &&
           error.finding.place.file == first.place.file &&
           !has_error_on_line(before, error.finding.place);
  });
  if (failed.errors.empty()) failed.errors = {{as_clangs_alone(first, "nvcc can accept this")}};
}

class Builder {
 public:
  Builder(const Request& request, const BuildCache& cache)
      : request_(request), cache_(cache), sources_(request) {}

  /// Fills in all of `built` but its program, and returns the product if there is one.
  CacheEntry run(const Recipe& recipe, Build& built) {
    if (sources_.units({}).empty()) {
      built.findings = {{.kind = Kind::compile_error,
                         .message = "there is no C, C++ or CUDA source file to compile"}};
      return nullptr;
    }
    const Attempt result = persist(recipe);
    built.log = printable(result.log.substr(0, kLongestLog));
    if (result.product) {
      built.findings = warnings_in(result.log, sources_);
      if (!built.findings.empty()) write_file(result.product->path() / kWarningsName, result.log);
      return result.product;
    }
    explain_failure(recipe, result, built);
    return nullptr;
  }

  /// After a failure: what else is worth building.
  const std::vector<Restored>& alternatives() const { return alternatives_; }

 private:
  void explain_failure(const Recipe& recipe, const Attempt& failed, Build& built) {
    std::vector<Diagnostic> own = failed.errors;
    std::erase_if(
        own, [&](const Diagnostic& error) { return is_labs_error(error, request_, sources_); });
    built.findings = assign_blame(own.empty() ? failed.errors : own, sources_, recipe.target);
    const Finding first = built.findings.front();
    if (first.kind != Kind::compile_error) return;
    if (own.empty() || own.front().stage == Diagnostic::Stage::linking) {
      alternatives_ = with_given_files_restored(request_, sources_);
    }
    if (own.empty()) {
      built.findings = {as_labs_fault(first, request_)};
    } else if (recipe.second_opinion != nullptr) {
      if (const auto other = dissent(*recipe.second_opinion, failed)) {
        built.findings = {as_clangs_alone(first, *other)};
      }
    }
  }

  std::optional<std::string> dissent(const Recipe& nvcc, const Attempt& failed) const {
    try {
      if (find_nvcc()) {
        if (persist(nvcc).product) return "nvcc accepts this program";
      } else if (host_compiler_disagrees(failed.errors.front(), request_, sources_,
                                         failed.workarounds, cache_)) {
        return "g++ accepts this, as nvcc most likely does";
      }
    } catch (const sandbox::Interrupted&) {
      throw;
    } catch (const GraderFailure&) {
      return std::nullopt;  // a compiler that does not work has no opinion
    }
    return std::nullopt;
  }

  /// Tries again for as long as the errors suggest a workaround, and it does some good.
  Attempt persist(const Recipe& recipe) const {
    Attempt best = attempt(recipe, {});
    if (recipe.target == Target::trusted) return best;
    std::optional<Attempt> with_whole_scopes;
    std::optional<Attempt> with_all_code;
    std::vector<Workarounds> left = next_workarounds({}, best.errors, sources_, recipe.target);
    for (size_t count = 1; count < kMostAttempts && !left.empty(); ++count) {
      Attempt other = attempt(recipe, left.front());
      left.erase(left.begin());
      if (!is_better(other, best)) continue;
      if (!with_whole_scopes && shortens_scopes(best.workarounds, other.workarounds)) {
        with_whole_scopes = best;
      }
      if (!with_all_code && !other.workarounds.lacks.empty()) with_all_code = best;
      best = std::move(other);
      left = next_workarounds(best.workarounds, best.errors, sources_, recipe.target);
    }
    // Any error that is left may come of setting code aside.
    if (!best.product && with_all_code) return *with_all_code;
    if (!best.product && with_whole_scopes) drop_errors_of_our_making(best, *with_whole_scopes);
    return best;
  }

  Attempt attempt(const Recipe& recipe, const Workarounds& workarounds) const {
    const StagedBuild staged(request_, sources_, recipe.target, workarounds, cache_);
    const Progress progress = recipe.compile(staged);
    Attempt result{.log = progress.log, .workarounds = workarounds};
    if (!progress.failed) {
      result.product = staged.product();
    } else if (progress.cause) {
      result.errors = {{*progress.cause}};
    } else {
      result.errors = errors_in(progress.log, sources_);
      for (Diagnostic& error : result.errors) {
        sources_.restore_column(error.finding.place, recipe.target, workarounds);
        for (Related& note : error.finding.related)
          sources_.restore_column(note.place, recipe.target, workarounds);
      }
      if (result.errors.empty()) {
        throw GraderFailure("the compiler failed: " + printable_line(progress.log, 600));
      }
    }
    return result;
  }

  const Request& request_;
  const BuildCache& cache_;
  Sources sources_;
  std::vector<Restored> alternatives_;
};

Program program_in(const CacheEntry& folder, const Request& request, const Recipe& recipe) {
  Program program{.executable = folder->path() / kProgramName, .keep_alive = folder};
  if (recipe.add_needs != nullptr) recipe.add_needs(program, request);
  program.read_only.push_back(prefix_of(*find_host_compiler()) / "lib");
  program.read_only.push_back(folder->path());
  return program;
}

Build build_as_asked(const Request& request, const Recipe& recipe,
                     std::vector<Restored>& alternatives) {
  const BuildCache cache = BuildCache::named("builds");
  const std::string key = key_of(request);
  // Everyone in a class needs the lab's generator at the same moment.
  const BuildCache::Lock lock = request.target == Target::trusted ? cache.lock(key) : nullptr;
  if (const CacheEntry found = request.rebuild ? nullptr : cache.find(key)) {
    Build built{.program = program_in(found, request, recipe), .from_cache = true};
    if (fs::exists(found->path() / kWarningsName)) {
      built.findings = warnings_in(read_file(found->path() / kWarningsName), Sources(request));
    }
    return built;
  }
  Build built;
  try {
    Builder builder(request, cache);
    if (const CacheEntry product = builder.run(recipe, built)) {
      cache.publish(*product, key);
      built.program = program_in(product, request, recipe);
    }
    alternatives = builder.alternatives();
  } catch (const Unsupported& lack) {
    built.findings = {{.kind = Kind::unsupported, .message = lack.what()}};
  }
  return built;
}

}  // namespace

Build build(const Request& request, const Recipe& recipe) {
  std::vector<Restored> alternatives;
  Build built = build_as_asked(request, recipe, alternatives);
  Recipe alone = recipe;
  alone.second_opinion = nullptr;
  for (const Restored& alternative : alternatives) {
    std::vector<Restored> further;
    Build other = build_as_asked(alternative.request, alone, further);
    other.note = alternative.note;
    if (other.program) return other;
  }
  return built;
}

}  // namespace warpgrade::compile
