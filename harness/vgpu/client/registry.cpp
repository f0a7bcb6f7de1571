#include "vgpu/client/registry.h"

#include <cstring>

#include "vgpu/client/executable.h"
#include "vgpu/client/host_memory.h"
#include "vgpu/client/shared_memory.h"

namespace warpgrade::vgpu::host {

void Registry::add_kernel(const void* stub, protocol::KernelName name) {
  kernels_.try_emplace(stub, Kernel{std::move(name)});
}

Kernel& Registry::kernel(const void* stub) {
  const auto found = kernels_.find(stub);
  if (found == kernels_.end()) {
    refuse(cudaErrorInvalidResourceHandle, "the function is not a kernel",
           "Pass a __global__ function.");
  }
  return found->second;
}

void Registry::add_variable(Call& call, uint64_t file, const char* symbol, Range host) {
  if (!variables_.insert(host.begin).second) return;
  void* start = reinterpret_cast<void*>(host.begin);
  const bool managed = is_managed_variable(start) && !host.empty();
  // nvcc gives the host a true copy of a const variable, where clang leaves zeros.
  const bool is_true_copy = managed || is_read_only(start);
  if (managed) the<SharedMemory>().lend(call, host, true);
  const std::string value =
      call.ask(protocol::AddVariable{file, symbol, host, managed, is_true_copy});
  const size_t size = std::min<size_t>(value.size(), host.size());
  if (managed) {
    std::memcpy(start, value.data(), size);
  } else if (is_true_copy) {
    overwrite_read_only(start, value.data(), size);
  } else {
    watched_[host.begin] = host;
    poison(host);
  }
}

std::optional<Range> Registry::unwatch(uint64_t address) {
  const auto after = watched_.upper_bound(address);
  if (after == watched_.begin() || !std::prev(after)->second.holds(address)) return std::nullopt;
  const Range host = watched_.extract(std::prev(after)).mapped();
  unpoison(host);
  return host;
}

}  // namespace warpgrade::vgpu::host
