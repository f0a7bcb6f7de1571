#include "compile/staged_build.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/cccl.h"
#include "compile/diagnostics.h"
#include "sandbox/sandbox.h"
#include "source/libraries.h"

namespace warpgrade::compile {
namespace {

constexpr double kNvccSlowness = 5;

Finding limit_finding(const sandbox::Outcome& outcome, const sandbox::Limits& limits) {
  return {.kind = sandbox::finding_kind(outcome.end),
          .message = "the compiler " + sandbox::describe_end(outcome, limits),
          .hint =
              "Look for a template, macro or #include that expands without end, or for a huge "
              "array with an initialiser."};
}

bool configures_headers(std::string_view definition) {
  return source::may_configure_headers(definition.substr(0, definition.find('=')));
}

bool has_computed_include(const File& file) {
  return std::ranges::any_of(file.tokens, [&](const source::Token& token) {
    const size_t index = &token - &file.tokens[0];
    return token.opens_directive && file.tokens.directive(index) == "include" &&
           file.tokens[index + 2].kind == source::TokenKind::word;
  });
}

/// The back ends link NVIDIA's libraries, or their stand-ins, by the headers that are included.
bool is_linked_anyway(const std::string& library) {
  const source::Library* known = source::library_of_header(library + ".h");
  return library.starts_with("cuda") || library.starts_with("nv") || library == "gomp" ||
         (known != nullptr && known->from_nvidia) || source::is_one_of(library, {"wb", "gputk"});
}

/// Its calls would fail in the sandbox, and the program be blamed.
bool needs_screen(const std::string& library) {
  return source::is_one_of(library, {"GL", "OpenGL", "GLU", "GLEW", "glut", "glfw", "glfw3"});
}

bool is_installed(const std::string& library) {
  return std::ranges::any_of(std::array{".so", ".a"}, [&](const char* extension) {
    return ask(*find_host_compiler(), {"-print-file-name=lib" + library + extension})
        .starts_with('/');
  });
}

/// The C++ symbol of the one function in `objects` that has this name, whatever its parameters.
std::optional<std::string> mangled_namesake(const std::string& name, const Arguments& objects) {
  const std::string start = fmt::format("_Z{}{}", name.size(), name);
  std::set<std::string> symbols;
  for (const std::string& object : objects) {
    const std::string bytes = read_file(object);
    for (size_t at = bytes.find(start); at != std::string::npos; at = bytes.find(start, at + 1)) {
      const std::string symbol = bytes.c_str() + at;
      if (!source::contains(symbol, ".")) symbols.insert(symbol);
    }
  }
  return symbols.size() == 1 ? std::optional(*symbols.begin()) : std::nullopt;
}

}  // namespace

void Progress::add(const Progress& other) {
  if (!source::contains(log, other.log)) log += other.log;
  failed = failed || other.failed;
  if (!cause) cause = other.cause;
}

StagedBuild::StagedBuild(const Request& request, const Sources& sources, Target target,
                         const Workarounds& workarounds, const BuildCache& cache)
    : request_(request),
      sources_(sources),
      target_(target),
      workarounds_(workarounds),
      cache_(cache),
      units_(sources.units(workarounds)),
      scratch_(cache.draft()),
      product_(cache.draft()) {
  std::vector<std::string> prologues(sources.files().size());
  // clang registers a file's device code only if it has a kernel, but other files may call it.
  if (target == Target::cpu && std::ranges::count(units_, Language::cuda, &Unit::language) > 1) {
    for (const Unit& unit : units_) {
      if (unit.language != Language::cuda) continue;
      prologues[unit.file] = fmt::format("__global__ void __warpgrade_unit{}() {{}}\n", unit.file);
    }
  }
  for (size_t index = 0; index < prologues.size(); ++index) {
    const File& file = sources.files()[index];
    write_file(scratch_->path() / file.staged_name,
               prologues[index] + sources.staged_text(file, target, workarounds));
  }
}

std::string StagedBuild::source_of(const Unit& unit) const {
  return sources_.files()[unit.file].staged_name;
}

// No staged name starts with a dot.
fs::path StagedBuild::scratch_file(const Unit& unit, std::string_view extension) const {
  return scratch_->path() / fmt::format(".unit{}.{}", unit.file, extension);
}

Arguments StagedBuild::header_flags() const {
  Arguments flags{"-isystem", header_folder("wb")};
  for (const std::string& macro : sources_.macros()) {
    if (configures_headers(macro)) flags.push_back("-D" + macro);
  }
  if (target_ == Target::trusted) return flags;
  flags +=
      {"-isystem", header_folder("compat/windows"), "-isystem", header_folder("compat/samples")};
  // Else Thrust's types have other names in a C++ file than in a CUDA file, and the two do not
  // link.
  flags += {"-DTHRUST_DISABLE_ABI_NAMESPACE", "-DTHRUST_IGNORE_ABI_NAMESPACE_ERROR"};
  if (workarounds_.microsoft_c) flags += {"-include", "microsoft_c.h"};
  return flags;
}

Arguments StagedBuild::request_flags() const {
  Arguments flags;
  for (const std::string& macro : sources_.macros()) {
    if (!configures_headers(macro)) flags.push_back("-D" + macro);
  }
  // Every other include was resolved when the files were staged.
  if (std::ranges::any_of(sources_.files(), has_computed_include)) {
    for (const std::string& folder : request_.project.include_folders) {
      flags.push_back("-I./" + source::below_root(request_.project, folder));
    }
    flags.push_back("-I./" + request_.project.root);
  }
  for (const fs::path& folder : request_.include_dirs) {
    flags.push_back("-I" + fs::weakly_canonical(folder).string());
  }
  return flags;
}

Arguments StagedBuild::library_flags() const {
  Arguments flags(request_.libraries.begin(), request_.libraries.end());
  if (target_ == Target::trusted && !sources_.headers().contains("wb.h")) return flags;
  return flags + Arguments{"-L" + lib_dir().string(),
                           "-Xlinker",
                           "-rpath",
                           "-Xlinker",
                           lib_dir(),
                           "-Xlinker",
                           "--as-needed",
                           "-lwarpgrade_wb"};
}

void StagedBuild::run(Progress& progress, const Arguments& command,
                      const std::vector<fs::path>& readable, Reads reads) const {
  if (progress.failed) return;
  sandbox::Command step{.arguments = command,
                        .folder = scratch_->path(),
                        .writable = {product_->path()},
                        .readable = readable,
                        .merge_errors = true,
                        .is_tame = reads == Reads::compiled && target_ == Target::cpu};
  for (const char* name : {"wb", "compat"}) step.readable.push_back(header_folder(name));
  for (const auto* paths : {&request_.include_dirs, &request_.libraries}) {
    for (const fs::path& path : *paths) step.readable.push_back(fs::weakly_canonical(path));
  }
  for (const fs::path& folder : folders_of(*find_host_compiler())) step.readable.push_back(folder);
  const bool is_slow = target_ == Target::gpu || uses_cccl(sources_);
  step.limits.cpu_seconds = request_.step_seconds * (is_slow ? kNvccSlowness : 1);
  // A lab's own code is not held to the students' limit.
  if (target_ == Target::trusted) step.limits.cpu_seconds *= kNvccSlowness;
  if (!request_.sandbox) step.mechanism = sandbox::Mechanism::none;

  const sandbox::Outcome outcome = sandbox::run(step);
  progress.log += outcome.output;
  if (outcome.succeeded()) return;
  progress.failed = true;
  if (outcome.hit_limit()) {
    progress.cause = limit_finding(outcome, step.limits);
    return;
  }
  const std::string tool = fs::path(command.front()).filename();
  if (const auto fault = tool_fault_in(outcome.output, sources_)) {
    throw GraderFailure(fmt::format("{} failed: {}", tool, printable_line(*fault)));
  }
  if (outcome.end == sandbox::End::signalled || trim(outcome.output).empty()) {
    throw GraderFailure(fmt::format("{} {}", tool, sandbox::describe_end(outcome, step.limits)));
  }
}

void StagedBuild::link(Progress& progress, const Arguments& linker,
                       const Arguments& libraries) const {
  if (progress.failed) return;
  Arguments objects;
  for (const Unit& unit : units_) objects.push_back(scratch_file(unit, "o"));
  Arguments command = linker + objects + libraries;
  std::string absent;
  for (const std::string& library : request_.project.libraries) {
    if (is_linked_anyway(library) || (target_ == Target::cpu && needs_screen(library))) continue;
    if (is_installed(library)) {
      command.push_back("-l" + library);
    } else {
      absent = library;
    }
  }
  command += {"-o", product_->path() / kProgramName};
  const std::vector<fs::path> readable =
      folders_of(target_ == Target::gpu   ? *find_nvcc()
                 : target_ == Target::cpu ? *find_clang()
                                          : *find_host_compiler());
  Progress plain;
  run(plain, command, readable, Reads::compiled);

  // A C driver cannot call a function that a CUDA file defines without extern "C". Whether that
  // shows depends on how a course builds the driver, so it costs nothing here.
  Arguments aliases;
  for (const std::string& name : undefined_symbols_in(plain.log)) {
    if (const auto symbol = mangled_namesake(name, objects)) {
      aliases += {"-Xlinker", fmt::format("--defsym={}={}", name, *symbol)};
    }
  }
  if (!aliases.empty()) {
    Progress aliased;
    run(aliased, command + aliases, readable, Reads::compiled);
    if (!aliased.failed) return;
  }
  if (plain.failed && !plain.cause && !absent.empty()) {
    plain.cause = {.kind = Kind::unsupported,
                   .message = fmt::format("this machine lacks the library {}, and the program does "
                                          "not link without it",
                                          printable_line(absent))};
  }
  progress.add(plain);
}

fs::path header_folder(std::string_view name) { return fs::weakly_canonical(share_dir() / name); }

// g++ ignores a -Wno- that it does not know.
Arguments lenient_flags(Language language) {
  if (language == Language::c) {
    return {"-fcommon",
            "-Wno-implicit-function-declaration",
            "-Wno-implicit-int",
            "-Wno-int-conversion",
            "-Wno-incompatible-pointer-types",
            "-Wno-return-type",
            "-Wno-return-mismatch",
            "-Wno-incompatible-function-pointer-types"};
  }
  return {"-fpermissive",
          "-Wno-narrowing",
          "-Wno-register",
          "-Wno-reserved-user-defined-literal",
          "-Wno-address-of-temporary",
          "-Wno-dynamic-exception-spec",
          "-Wno-increment-bool",
          "-Wno-invalid-constexpr",
          "-Wno-enum-constexpr-conversion"};
}

}  // namespace warpgrade::compile
