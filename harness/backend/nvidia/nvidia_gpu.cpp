#include <algorithm>
#include <array>

#include "backend/backend.h"
#include "backend/gate/gate.h"
#include "backend/real_device.h"
#include "backend/recipes.h"
#include "compile/toolchain.h"
#include "source/tokens.h"

namespace warpgrade::backend {
namespace {

class NvidiaGpu : public Backend {
 public:
  lab::Backend word() const override { return lab::Backend::gpu; }
  const compile::Recipe& recipe() const override { return kNvidiaRecipe; }
  std::string device() const override { return compile::find_gpus().front().name; }
  bool can_time() const override { return true; }
  Execution execute(Job job) const override { return execute_on_driver(std::move(job), true); }

  void add_identity(Hasher& hasher) const override {
    hasher.add(compile::toolchain_identity(recipe().target)).add(device());
    if (const auto& tool = compile::find_compute_sanitizer()) hasher.add(tool->identity);
    if (const Backend* other = inspector()) other->add_identity(hasher);
  }

  const Backend* inspector() const override {
    return virtual_gpu().missing() ? nullptr : &virtual_gpu();
  }

  /// NVIDIA's libraries launch their kernels past the gate.
  int ways_to_spoil(const compile::Program& program) const override {
    constexpr std::array kLibraries{"libcublas", "libcufft",    "libcurand", "libcusparse",
                                    "libcudnn",  "libcusolver", "libnpp",    "libnvrtc"};
    const std::string executable = read_file(program.executable);
    const auto linked = [&](const char* library) { return source::contains(executable, library); };
    return linked(kGateVariable) && std::ranges::none_of(kLibraries, linked) ? 1 : 0;
  }

  std::string outside_tool() const override {
    return compile::find_compute_sanitizer() ? "compute-sanitizer" : "";
  }
  Report check_with_outside_tool(const Job& job, SourceFiles sources) const override {
    return check_with_compute_sanitizer(job.command, sources, runner_on(*this));
  }
};

}  // namespace

const Backend& nvidia_gpu() {
  static const NvidiaGpu instance;
  return instance;
}

}  // namespace warpgrade::backend
