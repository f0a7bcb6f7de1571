// Registration, launches and questions about kernels.

#include <utility>

#include "vgpu/client/capture.h"
#include "vgpu/client/executable.h"
#include "vgpu/client/registry.h"
#include "vgpu/client/stopwatch.h"
#include "vgpu/protocol/properties.h"
#include "vgpu/protocol/streams.h"

namespace warpgrade::vgpu::host {
namespace {

/// What clang passes to __cudaRegisterFatBinary. Our "binary" is the name of a PTX file.
struct FatBinaryWrapper {
  int magic;
  int version;
  const char* ptx_name;
};

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  Place place;
};

/// A stack, because working out a kernel's arguments may launch another. It is never destroyed, so
/// that static destructors can launch too.
std::vector<Configuration>& configurations() {
  thread_local auto* const stack = new std::vector<Configuration>;
  return *stack;
}

/// Whether cudaLaunchKernel is being called by a kernel's stub, for the top configuration.
thread_local bool launch_is_from_stub = false;

protocol::KernelFacts facts_of(Call& call, const void* stub) {
  return call.ask(protocol::DescribeKernel{the<Registry>().kernel(stub).name});
}

void require_stream_of_current_device(Call& call, uint64_t stream) {
  if (device_count() == 1 || stream == 0 || capture_status(stream) != cudaStreamCaptureStatusNone)
    return;
  const uint32_t device = call.ask(protocol::DescribeStream{stream}).device;
  if (device == current_device) return;
  refuse(cudaErrorInvalidResourceHandle,
         "the stream belongs to device " + std::to_string(device) + ", but device " +
             std::to_string(current_device) + " is the current one",
         "Call cudaSetDevice before creating each device's stream, and again before each launch.");
}

void launch_kernel(Call& call, const void* stub, const Configuration& launch, void** arguments,
                   bool cooperative) {
  Kernel& kernel = the<Registry>().kernel(stub);
  if (!kernel.parameter_sizes) kernel.parameter_sizes = facts_of(call, stub).parameter_sizes;
  require(arguments != nullptr || kernel.parameter_sizes->empty(),
          "it has no arguments for the kernel");
  protocol::Launch request{.kernel = kernel.name,
                           .grid = {launch.grid.x, launch.grid.y, launch.grid.z},
                           .block = {launch.block.x, launch.block.y, launch.block.z},
                           .shared_bytes = launch.shared_bytes,
                           .stream = call.stream(launch.stream),
                           .cooperative = cooperative};
  for (size_t i = 0; const uint32_t size : *kernel.parameter_sizes) {
    request.arguments.append(static_cast<const char*>(arguments[i++]), size);
  }
  constexpr size_t kMostArgumentBytes = 32'764;
  require(request.arguments.size() <= kMostArgumentBytes, "its arguments pass 32,764 bytes");
  require_stream_of_current_device(call, request.stream);
  submit_or_capture(call, request);
  the<Stopwatch>().on_launch(call.caller().place);
}

/// A stub's own line is the kernel's first, so the place comes from the <<<...>>> before it.
Place place_of_launch() {
  if (!std::exchange(launch_is_from_stub, false)) return student_place();
  Place place = std::move(configurations().back().place);
  configurations().pop_back();
  return place;
}

cudaError_t occupancy(const char* name, int* blocks, const void* stub, int threads,
                      size_t shared_bytes) {
  return api(name, [&](Call& call) {
    const protocol::KernelFacts kernel = facts_of(call, stub);
    require(threads > 0, "the block size must be at least 1");
    const bool fits = shared_bytes <= kernel.most_dynamic_shared_bytes;
    result_at(blocks) =
        fits ? resident_blocks(threads, shared_bytes + kernel.static_shared_bytes) : 0;
  });
}

/// A handle holds the file's number plus one, so that none is null.
size_t file_of(void** handle) { return address_of(static_cast<void*>(handle)) - 1; }

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(const FatBinaryWrapper* wrapper) {
  uint64_t file = 0;
  query(__func__, [&](Call& call) { file = call.ask(protocol::AddFile{wrapper->ptx_name}).value; });
  return reinterpret_cast<void**>(file + 1);
}

void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}

// clang passes further arguments to these two, which say nothing that the PTX does not.

int __cudaRegisterFunction(void** handle, const void* stub, const char* symbol) {
  return query(__func__,
               [&](Call&) { the<Registry>().add_kernel(stub, {file_of(handle), symbol}); });
}

void __cudaRegisterVar(void** handle, void* host, const char* symbol, const char*, int,
                       size_t size) {
  query(__func__, [&](Call& call) {
    the<Registry>().add_variable(call, file_of(handle), symbol,
                                 {address_of(host), address_of(host) + size});
  });
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  configurations().push_back({grid, block, shared_bytes, stream, student_place()});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  // A kernel called through a pointer, with no <<<...>>>, has none, and is refused for its shape.
  if (configurations().empty()) configurations().push_back({0, 0, 0, nullptr, student_place()});
  const Configuration& top = configurations().back();
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  launch_is_from_stub = true;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  const Configuration launch{grid, block, shared_bytes, stream, place_of_launch()};
  const PlaceOverride in_stub(launch.place);
  return api(kLaunchName,
             [&](Call& call) { launch_kernel(call, kernel, launch, arguments, false); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  const Configuration launch{grid, block, shared_bytes, stream, student_place()};
  return api(__func__, [&](Call& call) { launch_kernel(call, kernel, launch, arguments, true); });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
  return api(__func__, [&](Call& call) {
    const protocol::KernelFacts kernel = facts_of(call, stub);
    result_at(attributes) = {
        .sharedSizeBytes = kernel.static_shared_bytes,
        .localSizeBytes = kernel.local_bytes,
        .maxThreadsPerBlock = static_cast<int>(kernel.max_threads),
        .numRegs = 32,  // the most that limits no launch
        .ptxVersion = 80,
        .binaryVersion = 80,
        .maxDynamicSharedSizeBytes = static_cast<int>(kernel.most_dynamic_shared_bytes),
        .preferredShmemCarveout = cudaSharedmemCarveoutDefault};
  });
}

cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
  return api(__func__, [&](Call& call) {
    const Kernel& kernel = the<Registry>().kernel(stub);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
      return require(value >= -1 && value <= 100, "the carveout is a percentage");
    require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize, "there is no such attribute");
    call.ask_after(std::nullopt, protocol::AllowSharedMemory{kernel.name, value});
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache) {
  return api(__func__, [&](Call& call) { facts_of(call, kernel); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig) {
  return api(__func__, [&](Call& call) { facts_of(call, kernel); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int block_size, size_t shared_bytes) {
  return occupancy(__func__, blocks, kernel, block_size, shared_bytes);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int block_size,
                                                                   size_t shared_bytes, unsigned) {
  return occupancy(__func__, blocks, kernel, block_size, shared_bytes);
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
