#include "backend/backend.h"
#include "backend/recipes.h"
#include "backend/virtual/device_process.h"
#include "compile/toolchain.h"

namespace warpgrade::backend {
namespace {

class VirtualGpu : public Backend {
 public:
  lab::Backend word() const override { return lab::Backend::cpu; }
  const compile::Recipe& recipe() const override { return kVirtualRecipe; }
  std::string device() const override { return "virtual GPU"; }
  const Backend* inspector() const override { return this; }
  int ways_to_spoil(const compile::Program& /*program*/) const override { return 2; }

  void add_identity(Hasher& hasher) const override {
    hasher.add(compile::toolchain_identity(recipe().target));
  }

  Execution execute(Job job) const override {
    job.command.toolchains = false;
    // The sanitizer holds freed blocks back, and they count against the program's memory.
    const uint64_t held_mib = std::min<uint64_t>(256, job.limits.memory_bytes / sandbox::kMiB / 32);
    job.command.environment["ASAN_OPTIONS"] += ":quarantine_size_mb=" + std::to_string(held_mib);
    return execute_with_device(std::move(job.command),
                               {.instructions = job.limits.instructions,
                                .budget_is_limit = job.limits.instructions_are_limit,
                                .jobs = job.cores,
                                .spoiling = job.spoiling,
                                .libraries = job.libraries,
                                .devices = job.limits.devices});
  }
};

}  // namespace

const Backend& virtual_gpu() {
  static const VirtualGpu instance;
  return instance;
}

}  // namespace warpgrade::backend
