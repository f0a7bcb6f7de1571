#include <cmath>
#include <cstdlib>

#include "backend/backend.h"
#include "backend/recipes.h"
#include "compile/toolchain.h"

namespace warpgrade::backend {
namespace {

/// Far below what any machine interprets, so that the budget ends a kernel and the clock does not.
constexpr double kSlowestInstructionsPerSecond = 2e6;

class VirtualGpu : public Backend {
 public:
  lab::Backend word() const override { return lab::Backend::cpu; }
  const compile::Recipe& recipe() const override { return kVirtualRecipe; }
  std::string device() const override { return "virtual GPU"; }
  const Backend* inspector() const override { return this; }
  int ways_to_spoil(const compile::Program& /*program*/) const override { return 0; }

  void add_identity(Hasher& hasher) const override {
    hasher.add(compile::toolchain_identity(recipe().target));
  }

  Execution execute(Job job) const override {
    sandbox::Command& command = job.command;
    command.toolchains = false;
    if (const char* vectors = std::getenv("WARPGRADE_VECTOR")) {
      command.environment["WARPGRADE_VECTOR"] = vectors;
    }
    command.environment["WARPGRADE_BUDGET"] = std::to_string(job.limits.instructions);
    command.environment["WARPGRADE_HOST_SECONDS"] =
        std::to_string(std::lround(std::ceil(job.limits.seconds)));
    command.limits.cpu_seconds +=
        std::ceil(job.limits.instructions / kSlowestInstructionsPerSecond);

    Execution execution = run_command(command);
    // A program that exits without counters has run no kernel, which is evidence too. One that was
    // killed may not have had the chance to send them.
    std::optional<Profile>& profile = execution.transcript.profile;
    if (!profile && execution.outcome.end == sandbox::End::exited) profile.emplace();
    return execution;
  }
};

}  // namespace

const Backend& virtual_gpu() {
  static const VirtualGpu instance;
  return instance;
}

}  // namespace warpgrade::backend
