#include "backend/real_device.h"

#include "backend/gate/gate.h"
#include "backend/nvidia/speed/gpus.h"
#include "base/installation.h"

namespace warpgrade::backend {

Execution execute_on_driver(Job job, bool on_gpu) {
  sandbox::Command& command = job.command;
  command.gpu = on_gpu;
  if (job.spoiling != 0) command.environment[kGateVariable] = "1";
  std::optional<speed::GpuLease> lease;
  if (on_gpu && !command.environment.contains("CUDA_VISIBLE_DEVICES")) {
    lease.emplace(speed::GpuLease::shared(compile::find_gpus()));
    command.environment["CUDA_VISIBLE_DEVICES"] = lease->gpu().uuid;
  }
  Execution execution = run_command(command);
  // Nothing counts on a driver, so any counters are the program's own invention.
  execution.transcript.profile.reset();
  return execution;
}

std::vector<std::string> gate_flags(std::initializer_list<const char*> functions) {
  std::vector<std::string> flags{lib_dir() / "libwarpgrade_gate.a"};
  for (const char* function : functions) {
    flags.insert(flags.end(), {"-Xlinker", std::string("--wrap=") + function});
  }
  return flags;
}

std::vector<std::string> cuda_gate_flags() {
#define WARPGRADE_NAME(function) #function,
  return gate_flags(
      {WARPGRADE_CUDA_LAUNCHERS(WARPGRADE_NAME) WARPGRADE_OTHER_CUDA_LAUNCHERS(WARPGRADE_NAME)});
#undef WARPGRADE_NAME
}

Runner runner_on(const Backend& backend) {
  return [&backend](const sandbox::Command& command) { return backend.execute({command}).outcome; };
}

}  // namespace warpgrade::backend
