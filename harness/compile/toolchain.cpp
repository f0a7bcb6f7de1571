#include "compile/toolchain.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/tools.h"

namespace warpgrade::compile {
namespace {

constexpr int kOldestClang = 16;
constexpr int kNewestTestedClang = 19;
constexpr int kOldestNvcc = 12;

/// The first word like 19.1.7, V13.0.88 or 21.10, without what a packager added to it.
std::string version_in(std::string_view banner) {
  std::string two_parts;
  for (std::string_view word : split_words(banner)) {
    if (word.starts_with('V')) word.remove_prefix(1);
    word = word.substr(0, word.find_first_not_of("0123456789."));
    const size_t parts = split(word, '.').size();
    if (parts >= 3) return std::string(word);
    if (parts == 2 && two_parts.empty()) two_parts = word;
  }
  return two_parts;
}

std::optional<Tool> tool_at(const fs::path& path, int oldest) {
  std::error_code error;
  Tool tool{.path = fs::canonical(path, error)};
  if (error || !fs::is_regular_file(tool.path, error) || ::access(path.c_str(), X_OK) != 0 ||
      tool.path.filename() == "ccache" || tool.path.filename() == "distcc") {
    return std::nullopt;
  }
  tool.identity = stamp_of(tool.path);
  tool.version = version_in(ask(tool, {"--version"}));
  tool.major = std::atoi(tool.version.c_str());
  if (tool.version.empty() || tool.major < oldest) return std::nullopt;
  return tool;
}

struct Search {
  std::vector<std::string> names;
  int oldest = 0;
  const char* variable = nullptr;  ///< names the tool outright, or says "none"
  std::vector<fs::path> folders;   ///< looked in after PATH
};

/// The distinct tools that fit, best first.
std::vector<Tool> find_tools(Search search, size_t most) {
  const std::string chosen = search.variable != nullptr ? environment_value(search.variable) : "";
  if (chosen == "none") return {};
  if (!chosen.empty()) search.names = {chosen};
  const std::string path = environment_value("PATH");
  std::vector<fs::path> folders;
  for (const std::string_view folder : split(path, ':')) {
    // A relative folder could lie among the submissions.
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  folders.insert(folders.end(), search.folders.begin(), search.folders.end());
  if (chosen.find('/') != std::string::npos) folders = {fs::current_path()};
  std::vector<Tool> tools;
  for (const std::string& name : search.names) {
    for (const fs::path& folder : folders) {
      std::optional<Tool> tool = tool_at(folder / name, search.oldest);
      if (!tool || std::ranges::count(tools, tool->path, &Tool::path) > 0) continue;
      tools.push_back(std::move(*tool));
      if (tools.size() == most || !chosen.empty()) return tools;
    }
  }
  if (chosen.empty()) return tools;
  throw UsageError(
      fmt::format("{}: {} is not a working program{}", search.variable, chosen,
                  search.oldest > 0 ? fmt::format(" of version {} or later", search.oldest) : ""));
}

std::optional<Tool> find_tool(Search search) {
  const std::vector<Tool> tools = find_tools(std::move(search), 1);
  return tools.empty() ? std::nullopt : std::optional(tools.front());
}

Search gcc_search() {
  constexpr int kNewestGcc = 16;
  constexpr int kOldestGcc = 10;  // labs' generators are C++20
  Search search{{"g++", "c++"}, 0, "WARPGRADE_CXX"};
  for (int major = kNewestGcc; major >= kOldestGcc; --major) {
    const std::string path = fmt::format("/usr/bin/g++-{}", major);
    if (::access(path.c_str(), X_OK) == 0) search.names.push_back(path);
  }
  return search;
}

Search clang_search() {
  constexpr int kLaterVersions = 12;
  Search search{.oldest = kOldestClang, .variable = "WARPGRADE_CLANG"};
  for (int major = kNewestTestedClang; major >= kOldestClang; --major) {
    search.names.push_back(fmt::format("clang-{}", major));
    search.folders.emplace_back(fmt::format("/usr/lib/llvm-{}/bin", major));
  }
  search.names.emplace_back("clang");
  for (int later = 1; later <= kLaterVersions; ++later) {
    search.names.push_back(fmt::format("clang-{}", kNewestTestedClang + later));
  }
  return search;
}

std::vector<fs::path> cuda_folders() {
  std::vector<fs::path> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    const fs::path home = environment_value(variable);
    if (home.is_absolute()) folders.push_back(home / "bin");
  }
  folders.insert(folders.end(), {"/usr/local/cuda/bin", "/opt/cuda/bin"});
  return folders;
}

std::optional<std::string> missing_library(const char* name) {
  if (fs::exists(lib_dir() / name)) return std::nullopt;
  return fmt::format("{} is missing: build or install Warpgrade again",
                     (lib_dir() / name).string());
}

std::optional<std::string> missing_for_gpu() {
  if (find_gpus().empty()) return "no NVIDIA GPU was found (nvidia-smi should list one)";
  if (!find_nvcc())
    return "nvcc 12 or later was not found: install the CUDA Toolkit, or set CUDA_HOME";
  if (gpu_architecture_flags().empty()) {
    return fmt::format("nvcc {} is too new for the {}: install an older CUDA Toolkit",
                       find_nvcc()->version, find_gpus().front().name);
  }
  return std::nullopt;
}

std::optional<std::string> missing_for_opencl() {
  if (find_opencl_drivers().empty()) {
    return "no OpenCL driver was found: install one, such as PoCL (pocl-opencl-icd)";
  }
  if (fs::exists("/usr/include/CL/cl.h") ||
      fs::exists(prefix_of(*find_host_compiler()) / "include/CL/cl.h")) {
    return std::nullopt;
  }
  return "OpenCL's headers were not found: install them and its loader (ocl-icd-opencl-dev)";
}

void require_toolchain(Target target) {
  if (const auto missing = missing_for(target)) throw GraderFailure(*missing);
}

std::string compute_identity(Target target) {
  require_toolchain(target);
  Hasher hasher;
  // grade itself mends the sources and rewrites the IR.
  hasher.add(stamp_of(executable_path())).add(headers_identity());
  hasher.add(stamp_of(lib_dir() / "libwarpgrade_wb.so"));
  if (target == Target::cpu) {
    hasher.add(find_clang()->identity).add(stamp_of(lib_dir() / "libwarpgrade_vgpu.so"));
    hasher.add(stamp_of(lib_dir() / "device"));
  }
  // On the virtual GPU, nvcc gives a second opinion on what clang refuses.
  if (target == Target::cpu || target == Target::gpu) {
    hasher.add(find_nvcc() ? find_nvcc()->identity : "");
  }
  if (target == Target::gpu) {
    hasher.add(host_compiler_for_nvcc().identity);
    for (const std::string& flag : gpu_architecture_flags()) hasher.add(flag);
  }
  if (target == Target::opencl) {
    for (const std::string& driver : find_opencl_drivers()) hasher.add(driver);
  }
  return hasher.add(std::to_string(static_cast<int>(target))).hex();
}

}  // namespace

const std::optional<Tool>& find_clang() {
  static const auto tool = find_tool(clang_search());
  return tool;
}

const std::optional<Tool>& find_nvcc() {
  static const auto tool = find_tool({{"nvcc"}, kOldestNvcc, "WARPGRADE_NVCC", cuda_folders()});
  return tool;
}

const std::vector<Tool>& host_compiler_candidates() {
  static const auto tools = find_tools(gcc_search(), SIZE_MAX);
  return tools;
}

const std::optional<Tool>& find_compute_sanitizer() {
  static const auto tool =
      find_tool({{"compute-sanitizer"}, 0, "WARPGRADE_COMPUTE_SANITIZER", cuda_folders()});
  return tool;
}

const std::optional<Tool>& find_oclgrind() {
  static const auto tool = find_tool({{"oclgrind"}, 0, "WARPGRADE_OCLGRIND"});
  return tool;
}

std::optional<std::string> missing_for(Target target) {
  if (target == Target::cpu && !find_clang()) {
    return "clang 16 or later was not found: install it (clang-19), or set WARPGRADE_CLANG";
  }
  if (!find_host_compiler()) return "no C++ compiler was found: install g++";
  if (target == Target::trusted) return std::nullopt;
  if (target == Target::gpu) {
    if (auto missing = missing_for_gpu()) return missing;
  } else if (target == Target::opencl) {
    if (auto missing = missing_for_opencl()) return missing;
  } else {
    if (!find_address_sanitizer()) {
      return "AddressSanitizer's library was not found: install g++, or libclang-rt-dev";
    }
    if (auto missing = missing_library("libwarpgrade_vgpu.so")) return missing;
  }
  return missing_library("libwarpgrade_wb.so");
}

std::string describe_toolchain(Target target) {
  require_toolchain(target);
  if (target == Target::cpu) {
    const Tool& library = *find_host_compiler();
    if (library.path == find_clang()->path) return "clang " + library.version;
    return fmt::format("clang {} with g++ {}", find_clang()->version, library.version);
  }
  if (target == Target::gpu) {
    return fmt::format("nvcc {} for {}", find_nvcc()->version, find_gpus().front().name);
  }
  const Tool& compiler = *find_host_compiler();
  return fmt::format("{} {}", host_compiler_command().size() > 1 ? "clang" : "g++",
                     compiler.version);
}

const std::string& toolchain_identity(Target target) {
  static std::mutex mutex;
  static std::array<std::string, 4> identities;
  const std::lock_guard lock(mutex);
  std::string& identity = identities.at(static_cast<size_t>(target));
  if (identity.empty()) identity = compute_identity(target);
  return identity;
}

}  // namespace warpgrade::compile
