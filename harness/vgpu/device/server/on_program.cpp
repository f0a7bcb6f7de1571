// Requests that register the program's device code, or ask about it.

#include "vgpu/device/server/handlers.h"
#include "vgpu/protocol/kernels.h"
#include "vgpu/protocol/properties.h"

namespace warpgrade::vgpu::server {
namespace {

protocol::Number add_file(Session& session, const protocol::AddFile& request) {
  require_no_kernel_running(session);
  uint64_t file = 0;
  for (Gpu& gpu : session.gpus) file = gpu.program.add_file(request.name);
  return {file};
}

std::string add_variable(Session& session, const protocol::AddVariable& request) {
  require_no_kernel_running(session);
  Variable variable{request.file, request.symbol, request.host};
  if (request.managed) {
    variable.managed = session.allocations.open(BufferKind::managed, request.host, {});
    expect(variable.managed != nullptr, "two variables overlap");
    variable.managed->name = request.symbol;
  }
  for (Gpu& gpu : session.gpus) gpu.program.add_variable(variable);
  return request.wants_value ? session.gpu().program.first_value(request.file, request.symbol) : "";
}

Range find_variable(Session& session, const protocol::FindVariable& request) {
  const Variable* variable = session.gpu().program.load_variable(request.host);
  if (variable == nullptr) {
    refuse(cudaErrorInvalidSymbol, "the symbol is not a __device__ or __constant__ variable",
           "Pass the variable itself: no & and no quotes. For memory from cudaMalloc, use "
           "cudaMemcpy.");
  }
  const uint64_t begin =
      (variable->managed != nullptr ? variable->managed : variable->buffer)->address;
  return {begin, begin + variable->host.size()};
}

protocol::KernelFacts describe_kernel(Session& session, const protocol::DescribeKernel& request) {
  // The engine takes no new code while a kernel is in it.
  const LoadedKernel kernel = session.running == nullptr
                                  ? session.gpu().program.kernel(request.kernel)
                                  : session.gpu().program.preview_kernel(request.kernel);
  return {.parameter_sizes = kernel.info->parameter_sizes,
          .static_shared_bytes = kernel.info->static_shared_bytes,
          .most_dynamic_shared_bytes = kernel.most_dynamic_shared_bytes(),
          .local_bytes = kernel.info->local_bytes,
          .max_threads = kernel.info->max_threads};
}

protocol::Done allow_shared_memory(Session& session, const protocol::AllowSharedMemory& request) {
  require_no_kernel_running(session);
  LoadedKernel& kernel = session.gpu().program.kernel(request.kernel);
  require(request.bytes >= 0 && request.bytes + size_t{kernel.info->static_shared_bytes} <=
                                    device_properties().sharedMemPerBlockOptin,
          "a block cannot have that much shared memory");
  kernel.allowed_shared_bytes = request.bytes;
  return {};
}

protocol::Number device_limit(Session& session, const protocol::Limit& request) {
  require(request.which < session.gpu().limits.size(), "there is no such limit");
  if (request.value) session.gpu().limits[request.which] = *request.value;
  return {session.gpu().limits[request.which]};
}

}  // namespace

void add_program_handlers(Handlers& handlers) {
  handlers.add(add_file, Handlers::Needs::nothing);
  handlers.add(add_variable, Handlers::Needs::nothing);
  handlers.add(find_variable);
  handlers.add(describe_kernel);
  handlers.add(allow_shared_memory);
  handlers.add(device_limit);
}

}  // namespace warpgrade::vgpu::server
