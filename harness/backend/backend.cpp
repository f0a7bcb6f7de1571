#include "backend/backend.h"

#include <fmt/core.h>

#include "base/error.h"
#include "compile/toolchain.h"

namespace warpgrade::backend {

std::optional<std::string> Backend::missing() const {
  return compile::missing_for(recipe().target);
}

source::SourceFile Backend::control_program() const {
  return {"control.cu", R"(#include <cstdio>
__device__ int cell;
__global__ void set() { cell = 1; }
int main() {
  set<<<1, 1>>>();
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess) error = cudaDeviceSynchronize();
  if (error != cudaSuccess) std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  return error != cudaSuccess;
}
)"};
}

Job job_for(const Launch& launch, const lab::Limits& limits, const fs::path& folder) {
  sandbox::Command command{.arguments = {launch.program.executable},
                           .environment = launch.environment,
                           .folder = folder,
                           .readable = launch.program.read_only,
                           .channel = true};
  command.readable.insert(command.readable.end(), launch.readable.begin(), launch.readable.end());
  for (const std::string& setting : launch.program.environment) {
    const size_t equals = setting.find('=');
    command.environment.emplace(setting.substr(0, equals), setting.substr(equals + 1));
  }
  if (!launch.sandbox) command.mechanism = sandbox::Mechanism::none;
  command.limits.cpu_seconds = limits.seconds;
  command.limits.idle_seconds = limits.seconds;
  command.limits.memory_bytes = limits.memory_bytes;
  command.limits.output_bytes = limits.output_bytes;
  return {std::move(command), limits};
}

lab::Backend best_word() { return (nvidia_gpu().missing() ? virtual_gpu() : nvidia_gpu()).word(); }

const Backend& choose(lab::Language language, lab::Backend word) {
  const bool on_gpu = (word == lab::Backend::any ? best_word() : word) == lab::Backend::gpu;
  const Backend& for_cuda = on_gpu ? nvidia_gpu() : virtual_gpu();
  const Backend& chosen = language == lab::Language::opencl ? opencl_driver(on_gpu) : for_cuda;
  if (const std::optional<std::string> missing = chosen.missing()) {
    throw UsageError(
        fmt::format("cannot use the {} back end: {}", name_of(chosen.word()), *missing));
  }
  return chosen;
}

}  // namespace warpgrade::backend
