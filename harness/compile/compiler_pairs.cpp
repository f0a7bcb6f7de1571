// clang and nvcc each read g++'s C++ library, and neither can read every version of it. A g++ from
// another distribution, such as conda's, may also be unable to link Warpgrade's libraries. Versions
// do not say which pairs work, so where there is a choice, each g++ is tried once on a small
// program.

#include <algorithm>
#include <functional>

#include "base/installation.h"
#include "compile/tools.h"
#include "sandbox/sandbox.h"

namespace warpgrade::compile {
namespace {

constexpr std::string_view kTrialProgram = R"(#include <algorithm>
#include <array>
#include <cmath>
#include <vector>
__global__ void set(int* cell) { *cell = std::array<int, 2>{1, 2}[*cell]; }
int main() { return std::vector<int>().size(); }
)";

/// The commands of a trial. They run in a folder that holds trial.cu and an empty main.cpp.
using Trial = std::function<std::vector<Arguments>(const Tool& compiler)>;

bool all_succeed(const std::vector<Arguments>& commands) {
  const TempDir folder;
  write_file(folder.path() / "trial.cu", kTrialProgram);
  write_file(folder.path() / "main.cpp", "int main() {}\n");
  return std::ranges::all_of(commands, [&](const Arguments& command) {
    return sandbox::run_trusted(
               {.arguments = command, .folder = folder.path(), .limits = sandbox::Limits::none()})
        .succeeded();
  });
}

bool passes(const Tool& compiler, const std::optional<Tool>& partner, const Trial& trial) {
  Hasher hasher;
  hasher.add(compiler.identity)
      .add(partner ? partner->identity : "")
      .add(stamp_of(executable_path()));
  const std::string key = hasher.hex();
  if (const std::optional<std::string> known = recall(key)) return known == "works";
  const bool works = all_succeed(trial(compiler));
  remember(key, works ? "works" : "fails");
  return works;
}

/// If none passes, the first: its own errors are then the best explanation.
std::optional<Tool> first_that_passes(const std::optional<Tool>& partner, const Trial& trial) {
  const std::vector<Tool>& compilers = host_compiler_candidates();
  if (compilers.empty()) return std::nullopt;
  if (compilers.size() == 1) return compilers.front();
  const auto good = std::ranges::find_if(
      compilers, [&](const Tool& compiler) { return passes(compiler, partner, trial); });
  return good == compilers.end() ? compilers.front() : *good;
}

Arguments linking(std::initializer_list<const char*> libraries) {
  Arguments flags{"-L" + lib_dir().string(), "-Xlinker", "--no-as-needed"};
  for (const std::string library : libraries) flags.push_back("-l" + library);
  return flags;
}

std::vector<Arguments> trial_with_clang(const Tool& compiler) {
  std::vector<Arguments> commands{Arguments{compiler.path, "main.cpp"} +
                                  linking({"warpgrade_wb", "warpgrade_vgpu"})};
  if (!find_clang()) return commands;
  commands.push_back(Arguments{find_clang()->path, "-w", "-std=c++17", "-O2", "-fsyntax-only",
                               "--cuda-device-only", "--cuda-path=/nonexistent", "-nocudainc",
                               "-nocudalib", "-isystem", share_dir() / "cuda", "-include",
                               "cuda_runtime.h", "trial.cu"} +
                     standard_library_flags_of(compiler));
  return commands;
}

std::vector<Arguments> trial_with_nvcc(const Tool& compiler) {
  return {Arguments{find_nvcc()->path, "-ccbin", compiler.path, "-std=c++17",
                    "--expt-relaxed-constexpr", "trial.cu"} +
          linking({"warpgrade_wb"})};
}

}  // namespace

const std::optional<Tool>& find_host_compiler() {
  static const std::optional<Tool> gcc = first_that_passes(find_clang(), trial_with_clang);
  return gcc ? gcc : find_clang();
}

const Tool& host_compiler_for_nvcc() {
  static const std::optional<Tool> gcc = first_that_passes(find_nvcc(), trial_with_nvcc);
  return gcc ? *gcc : *find_host_compiler();
}

}  // namespace warpgrade::compile
