#include "compile/build.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/diagnostics.h"
#include "compile/libraries.h"
#include "compile/mend.h"
#include "compile/workshop.h"

namespace warpgrade::compile {
namespace {

constexpr size_t kLongestLog = 16'000;

constexpr const char* kSanitizerOptions =
    // The virtual GPU's runtime reports faults, with lines that it reads itself.
    "ASAN_OPTIONS=halt_on_error=0:symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
    "handle_abort=0:"
    // It watches memory through reports too, and the default ends the process at the 26th line.
    "suppress_equal_pcs=0:print_legend=0:print_summary=0:"
    // Fresh memory holds the same bytes on every machine, and malloc may fail as it does elsewhere.
    // The fill marks memory as never written: the default byte is a common grey in images.
    "max_malloc_fill_size=16777216:malloc_fill_byte=167:allocator_may_return_null=1:"
    // These faults change no result.
    "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_odr_violation=0:"
    "detect_stack_use_after_return=0";

struct Attempt {
  Held product;  ///< null if it failed
  std::vector<Finding> errors;
  std::string log;
  Lenience lenience;
};

std::string key_of(const Request& request) {
  Hasher hasher;
  hasher.add(toolchain_identity(request.target));
  for (const auto* files : {&request.files, &request.supplied}) {
    hasher.add(std::to_string(files->size()));
    for (const SourceFile& file : *files) hasher.add(file.name).add(file.bytes);
  }
  for (const std::string& macro : request.defines) hasher.add("define").add(macro);
  for (const fs::path& folder : request.include_dirs) hash_folder(hasher.add("include"), folder);
  for (const fs::path& library : request.libraries) hasher.add("library").add(stamp_of(library));
  return hasher.hex();
}

/// The next thing to allow, if an error suggests one.
Lenience widened(const Attempt& failed, const Sources& sources) {
  Lenience lenience = failed.lenience;
  const std::vector<Unit> units = sources.units(lenience);
  for (const Finding& error : failed.errors) {
    if (error.kind != Kind::compile_error) continue;
    const std::string& message = error.message;
    const auto is_c_unit = [&](const Unit& unit) {
      const File& file = sources.files()[unit.file];
      return unit.language == Language::c && !file.supplied;
    };
    if (sources.line_has(error.place, is_microsoft_name)) {
      lenience.microsoft_c = true;
    } else if (contains(message, "did you mean 'std::") && sources.headers().contains("wb.h")) {
      lenience.using_std = true;
    } else if (contains(message, "jump")) {
      lenience.mend_jumps = true;
    } else if (contains(message, "is ambiguous") && !contains(message, "call")) {
      lenience.cpp14 = true;
    } else if (std::ranges::any_of(units, is_c_unit)) {
      lenience.c_as_cpp = true;
    }
  }
  return lenience;
}

class Builder {
 public:
  Builder(const Request& request, const BuildCache& cache)
      : request_(request), cache_(cache), sources_(request) {}

  Attempt run() const {
    if (sources_.units({}).empty()) {
      return {.errors = {{.kind = Kind::compile_error,
                          .message = "there is no C, C++ or CUDA source file to compile"}}};
    }
    const bool for_gpu = request_.target == Target::gpu;
    Attempt result = persist(request_.target, for_gpu ? gpu_architecture_flags() : Arguments());
    if (request_.target == Target::cpu && is_students_error(result) && nvcc_accepts()) {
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

  bool nvcc_accepts() const {
    if (!find_nvcc()) return false;
    try {
      return persist(Target::gpu, {"-arch=sm_80"}).product != nullptr;
    } catch (const GraderFailure&) {
      return false;  // an nvcc that does not work has no opinion
    }
  }

  /// Tries again for as long as the errors suggest a lenience, and it does no harm.
  Attempt persist(Target target, const Arguments& architectures) const {
    Attempt best = attempt(target, architectures, {});
    while (!best.product && target != Target::trusted) {
      const Lenience next = widened(best, sources_);
      if (next == best.lenience) break;
      Attempt other = attempt(target, architectures, next);
      const bool is_guess = next.c_as_cpp != best.lenience.c_as_cpp ||
                            next.cpp14 != best.lenience.cpp14 ||
                            next.using_std != best.lenience.using_std;
      const bool spoilt_jumps = next.mend_jumps != best.lenience.mend_jumps && !other.product &&
                                other.errors.size() >= best.errors.size();
      if (spoilt_jumps || (is_guess && other.errors.size() > best.errors.size())) break;
      best = std::move(other);
    }
    if (!best.product) best.errors = assign_blame(std::move(best.errors), sources_, target);
    return best;
  }

  Attempt attempt(Target target, const Arguments& architectures, const Lenience& lenience) const {
    const Workshop workshop(request_, sources_, target, lenience, cache_);
    const Progress progress = target == Target::cpu   ? build_for_cpu(workshop)
                              : target == Target::gpu ? build_for_gpu(workshop, architectures)
                                                      : build_for_host(workshop);
    Attempt result{.log = progress.log, .lenience = lenience};
    if (!progress.failed) {
      result.product = workshop.product();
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

void add_opencl_needs(Program& program, const Request& request) {
  program.read_only = folders_of(*find_host_compiler());
  program.read_only.push_back(opencl_vendors_folder());
  // Some loaders add each file's name straight after this, so it ends in a slash.
  program.environment.push_back("OCL_ICD_VENDORS=" + (opencl_vendors_folder() / "").string());
  // On one thread, a kernel with a race still gives the same answer every time. PoCL 4 renamed
  // this.
  program.environment += {"POCL_MAX_PTHREAD_COUNT=1", "POCL_CPU_MAX_CU_COUNT=1"};
  for (const std::string& driver : find_opencl_drivers()) {
    if (driver.starts_with('/')) program.read_only.push_back(fs::path(driver).parent_path());
  }
  std::set<std::string> names;
  const auto add = [&](std::string_view name, const SourceFile& file) {
    if (names.emplace(name).second)
      program.run_files.push_back({std::string(name), plain_source(file.bytes)});
  };
  // A program opens its kernels by their path in the submission, or from the folder that they are
  // in.
  for (const bool by_path : {true, false}) {
    for (const auto* files : {&request.supplied, &request.files}) {
      for (const SourceFile& file : *files) {
        if (!is_source_name(file.name)) add(by_path ? file.name : file_name_of(file.name), file);
      }
    }
  }
}

Program program_in(const Held& folder, const Request& request) {
  Program program{.executable = folder->path() / kProgramName, .keep_alive = folder};
  if (request.target == Target::opencl) {
    add_opencl_needs(program, request);
  } else if (request.target == Target::gpu) {
    program.read_only = folders_of(*find_nvcc());
  } else if (request.target == Target::cpu) {
    program.environment.emplace_back(kSanitizerOptions);
    program.read_only.push_back(fs::canonical(*find_address_sanitizer()).parent_path());
  }
  program.read_only.push_back(prefix_of(*find_host_compiler()) / "lib");
  program.read_only.push_back(folder->path());
  return program;
}

}  // namespace

Build build(const Request& request) {
  const BuildCache cache = BuildCache::standard();
  const std::string key = key_of(request);
  // Everyone in a class needs the lab's generator at the same moment.
  const BuildCache::Lock lock = request.target == Target::trusted ? cache.lock(key) : nullptr;
  if (const Held found = request.rebuild ? nullptr : cache.find(key)) {
    return {.program = program_in(found, request), .from_cache = true};
  }
  Attempt result;
  try {
    result = Builder(request, cache).run();
  } catch (const Unsupported& lack) {
    result.errors = {{.kind = Kind::unsupported, .message = lack.what()}};
  }
  Build built{.findings = std::move(result.errors),
              .log = printable(result.log.substr(0, kLongestLog))};
  if (result.product) {
    cache.publish(*result.product, key);
    built.program = program_in(result.product, request);
  }
  return built;
}

}  // namespace warpgrade::compile
