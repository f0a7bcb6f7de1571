#include "compile/tools.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "sandbox/sandbox.h"
#include "source/tokens.h"
#include "store/sealed.h"

namespace warpgrade::compile {
namespace {

bool is_clang(const Tool& tool) { return source::contains(ask(tool, {"--version"}), "clang"); }

/// A file of a compiler's own, such as one of its libraries.
std::optional<fs::path> file_of(const std::optional<Tool>& compiler, const std::string& name) {
  if (!compiler) return std::nullopt;
  const fs::path path(trim(ask(*compiler, {"-print-file-name=" + name})));
  std::error_code ignored;
  if (!path.is_absolute() || !fs::exists(path, ignored)) return std::nullopt;
  return fs::canonical(path.parent_path()) / path.filename();
}

Arguments choose_architectures() {
  constexpr std::string_view kPrefix = "compute_";
  const std::string listing = ask(*find_nvcc(), {"--list-gpu-arch"});
  std::set<int> known;
  for (const std::string_view word : split_words(listing)) {
    if (word.starts_with(kPrefix)) known.insert(std::atoi(word.data() + kPrefix.size()));
  }
  std::set<std::string> flags;
  for (const Gpu& gpu : find_gpus()) {
    const auto newer = known.upper_bound(gpu.architecture);
    if (newer == known.begin()) return {};
    // A card that is newer than nvcc gets PTX, which its driver compiles.
    const int chosen = *std::prev(newer);
    flags.insert(fmt::format("-gencode=arch=compute_{0},code={1}_{0}", chosen,
                             chosen == gpu.architecture ? "sm" : "compute"));
  }
  return {flags.begin(), flags.end()};
}

}  // namespace

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string stamp_of(const fs::path& file) {
  std::error_code ignored;
  return fmt::format("{} {} {}", file.string(), fs::file_size(file, ignored),
                     fs::last_write_time(file, ignored).time_since_epoch().count());
}

void hash_folder(Hasher& hasher, const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator file(folder, error), end; file != end;
       file.increment(error)) {
    if (file->is_regular_file(error)) files.insert(*file);
  }
  for (const fs::path& file : files) {
    hasher.add(file.lexically_relative(folder).string()).add(read_file(file));
  }
}

std::optional<std::string> recall(const std::string& key) {
  return store::read_sealed(cache_dir("toolchains") / key);
}

void remember(const std::string& key, std::string_view answer) {
  try {
    store::write_sealed(cache_dir("toolchains") / key, answer);
  } catch (const GraderFailure&) {
    return;  // the next run asks again
  }
}

std::string ask(const Tool& tool, const Arguments& question) {
  const std::string key =
      Hasher().add(tool.identity).add(fmt::format("{}", fmt::join(question, " "))).hex();
  if (std::optional<std::string> known = recall(key)) return *std::move(known);
  const sandbox::Outcome outcome = sandbox::run_trusted(
      {.arguments = Arguments{tool.path} + question, .environment = {{"LC_ALL", "C"}}});
  if (!outcome.succeeded()) return {};
  // A compiler repeats the name of a file that it lacks, which may yet be installed.
  const bool lacks_file =
      question.front().starts_with("-print-file-name") && !outcome.output.starts_with('/');
  if (!lacks_file) remember(key, outcome.output);
  return outcome.output;
}

fs::path prefix_of(const Tool& tool) { return tool.path.parent_path().parent_path(); }

std::vector<fs::path> folders_of(const Tool& tool) {
  std::vector<fs::path> folders{tool.path.parent_path()};
  for (const char* name :
       {"include", "lib", "lib64", "libexec", "nvvm", "targets", "compute-sanitizer",
        "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu"}) {
    std::error_code ignored;
    if (fs::exists(prefix_of(tool) / name, ignored)) folders.push_back(prefix_of(tool) / name);
  }
  return folders;
}

Arguments host_compiler_command() {
  const Tool& compiler = *find_host_compiler();
  static const bool needs_mode = is_clang(compiler);
  return needs_mode ? Arguments{compiler.path, "--driver-mode=g++"} : Arguments{compiler.path};
}

const Arguments& linker_flags() {
  static const Arguments flags = []() -> Arguments {
    // In order of the processor time that each takes over a small program. bfd takes twice theirs.
    const fs::path folder = find_host_compiler()->path.parent_path();
    for (const std::string linker : {"gold", "lld"}) {
      if (::access((folder / ("ld." + linker)).c_str(), X_OK) == 0) {
        return {"-B" + folder.string(), "-fuse-ld=" + linker};
      }
    }
    return {};
  }();
  return flags;
}

Arguments standard_library_flags_of(const Tool& compiler) {
  Arguments flags;
  if (is_clang(compiler)) return flags;
  // Left alone, clang takes the newest GCC folder, which may hold no C++ library.
  if (const auto start_file = file_of(compiler, "crtbegin.o")) {
    flags.push_back("--gcc-install-dir=" + start_file->parent_path().string());
  }
  const std::string sysroot(trim(ask(compiler, {"-print-sysroot"})));
  if (!sysroot.empty()) flags.push_back("--sysroot=" + sysroot);
  return flags;
}

const Arguments& standard_library_flags() {
  static const Arguments flags = standard_library_flags_of(*find_host_compiler());
  return flags;
}

const std::optional<fs::path>& find_address_sanitizer() {
  static const std::optional<fs::path> library = [] {
    std::optional<fs::path> found = file_of(find_host_compiler(), "libasan.so");
    for (const char* name :
         {"libclang_rt.asan.so", "libclang_rt.asan-x86_64.so", "libclang_rt.asan-aarch64.so"}) {
      if (!found) found = file_of(find_clang(), name);
    }
    return found;
  }();
  return library;
}

const Arguments& gpu_architecture_flags() {
  static const Arguments flags = choose_architectures();
  return flags;
}

const std::string& headers_identity() {
  static const std::string identity = [] {
    Hasher hasher;
    for (const char* name : {"cuda", "wb", "compat"}) hash_folder(hasher, share_dir() / name);
    // A package manager replaces files, which changes the time of their folder.
    hasher.add(stamp_of("/usr/include"));
    if (const std::optional<Tool>& compiler = find_host_compiler()) hasher.add(compiler->identity);
    return hasher.hex();
  }();
  return identity;
}

}  // namespace warpgrade::compile
