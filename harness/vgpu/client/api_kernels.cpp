// Registration, launches and questions about kernels.

#include <algorithm>
#include <utility>

#include "vgpu/client/executable.h"
#include "vgpu/client/host_time.h"
#include "vgpu/client/properties.h"
#include "vgpu/client/runtime.h"

namespace warpgrade::vgpu::host {
namespace {

/// An H100's. The engine can hold this many multiprocessors' blocks at once, so a grid that was
/// sized for a real card is not refused.
constexpr uint64_t kMostMultiprocessors = 132;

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

Kernel& kernel_of(Runtime& state, const void* stub) {
  Kernel* kernel = state.program.find_kernel(stub);
  if (kernel == nullptr)
    refuse(cudaErrorInvalidResourceHandle, "the function is not a kernel",
           "Pass a __global__ function.");
  return *kernel;
}

size_t dynamic_shared_limit(const Kernel& kernel) {
  if (kernel.dynamic_shared_limit >= 0) return kernel.dynamic_shared_limit;
  const size_t usual = device_properties().sharedMemPerBlock;
  return usual - std::min<size_t>(usual, kernel.info->static_shared_bytes);
}

std::string shape_text(dim3 shape) {
  return "(" + std::to_string(shape.x) + ", " + std::to_string(shape.y) + ", " +
         std::to_string(shape.z) + ")";
}

uint64_t count_of(dim3 shape) { return uint64_t{shape.x} * shape.y * shape.z; }

bool exceeds(dim3 shape, const int* limits) {
  const auto over = [](unsigned size, int limit) { return size > static_cast<unsigned>(limit); };
  return over(shape.x, limits[0]) || over(shape.y, limits[1]) || over(shape.z, limits[2]);
}

/// Before CUDA 13, a bad shape gave cudaErrorInvalidConfiguration.
void check_shape(const Kernel& kernel, const Configuration& launch, bool cooperative) {
  const auto refuse_launch = [&](const std::string& reason, const char* hint,
                                 cudaError_t code = cudaErrorInvalidValue) {
    throw Refusal{code, Finding{.kind = Kind::bad_launch,
                                .message = "kernel '" + kernel.info->name + "' " + reason,
                                .hint = hint}};
  };
  const cudaDeviceProp& device = device_properties();
  const uint64_t threads = count_of(launch.block);
  if (threads == 0 || count_of(launch.grid) == 0) {
    refuse_launch("has no threads, with a grid of " + shape_text(launch.grid) + " and blocks of " +
                      shape_text(launch.block),
                  "Every dimension must be at least 1. Integer division rounds down: write (n + "
                  "size - 1) / size.");
  }
  if (exceeds(launch.block, device.maxThreadsDim) ||
      threads > static_cast<uint64_t>(device.maxThreadsPerBlock)) {
    refuse_launch(
        "has blocks of " + shape_text(launch.block) +
            ", but a block holds at most 1024 threads, and 64 along z",
        "Use smaller blocks and more of them. The grid comes first: <<<blocks, threads>>>.");
  }
  if (exceeds(launch.grid, device.maxGridSize)) {
    refuse_launch(
        "has a grid of " + shape_text(launch.grid) + ", but the most is (2147483647, 65535, 65535)",
        "Put the long dimension along x, and check that no size is negative.");
  }
  if (threads > kernel.info->max_threads) {
    refuse_launch("has " + std::to_string(threads) +
                      " threads in a block, but its __launch_bounds__ allow " +
                      std::to_string(kernel.info->max_threads),
                  "Use smaller blocks, or raise the bound.");
  }
  if (kernel.info->static_shared_bytes > device.sharedMemPerBlock) {
    refuse_launch("declares " + bytes_text(kernel.info->static_shared_bytes) +
                      " of shared memory, but the most is " + bytes_text(device.sharedMemPerBlock),
                  "nvcc refuses such a kernel. Use smaller tiles: a __shared__ array holds one "
                  "block's data, not the whole grid's.");
  }
  if (launch.shared_bytes > dynamic_shared_limit(kernel)) {
    refuse_launch("asks for " + bytes_text(launch.shared_bytes) +
                      " of dynamic shared memory, but may have " +
                      bytes_text(dynamic_shared_limit(kernel)),
                  "The third launch parameter is the bytes for one block, not for the whole grid.");
  }
  const uint64_t resident = resident_blocks(static_cast<int>(threads),
                                            launch.shared_bytes + kernel.info->static_shared_bytes);
  if (cooperative && count_of(launch.grid) > resident * kMostMultiprocessors) {
    refuse_launch("has more blocks than a GPU holds at once",
                  "Size the grid from cudaOccupancyMaxActiveBlocksPerMultiprocessor and the number "
                  "of multiprocessors.",
                  cudaErrorCooperativeLaunchTooLarge);
  }
}

/// Ends the process for a status that no program could go on from.
cudaError_t fault_of(Runtime& state, LaunchStatus status) {
  switch (status) {
    case LaunchStatus::completed:
      return cudaSuccess;
    case LaunchStatus::illegal_address:
    case LaunchStatus::stack_overflow:
      return cudaErrorIllegalAddress;
    case LaunchStatus::misaligned_address:
      return cudaErrorMisalignedAddress;
    case LaunchStatus::assertion_failed:
      return cudaErrorAssert;
    case LaunchStatus::trapped:
      return cudaErrorLaunchFailure;
    default:
      state.stop();
  }
}

std::vector<Touch> note_buffer_uses(Runtime& state, const std::vector<BufferUse>& uses) {
  std::vector<Touch> touches;
  for (const BufferUse& use : uses) {
    const uint64_t managed_variable = state.program.fetch_managed_variable(use);
    const uint64_t base = managed_variable != 0 ? managed_variable : use.buffer->address;
    for (const auto& [extent, mode] : {std::pair(use.read, Touch::read),
                                       {use.written, Touch::write},
                                       {use.updated, Touch::atomic}}) {
      if (extent.empty()) continue;
      touches.push_back({.range = {base + extent.begin, base + extent.end},
                         .mode = mode,
                         .dense = false,
                         .on_host = managed_variable != 0 || is_on_host(*use.buffer)});
      if (mode != Touch::read) state.kernel_written.insert(base);
    }
  }
  return touches;
}

/// The counter is that of grid_group::sync, in cooperative_groups.h.
bool waits_for_grid(const LaunchResult& result) {
  return std::ranges::any_of(result.buffers, [](const BufferUse& use) {
    return use.buffer->name.find("__wg_blocks_arrived") != std::string::npos;
  });
}

void launch_kernel(Runtime& state, const void* stub, const Configuration& launch, void** arguments,
                   bool cooperative) {
  const Kernel& kernel = kernel_of(state, stub);
  check_shape(kernel, launch, cooperative);
  require(arguments != nullptr || kernel.info->parameter_sizes.empty(),
          "it has no arguments for the kernel");
  Stream& stream = state.stream(launch.stream);
  if (state.kernel_fault != cudaSuccess) return;

  state.program.send_managed_variables();
  const LaunchResult result = [&] {
    const EngineTime timed;
    const FreshMemory::DuringLaunch unset(state.fresh);
    return state.device.launch({.kernel = kernel.info,
                                .grid = {launch.grid.x, launch.grid.y, launch.grid.z},
                                .block = {launch.block.x, launch.block.y, launch.block.z},
                                .dynamic_shared_bytes = static_cast<uint32_t>(launch.shared_bytes),
                                .arguments = {arguments, kernel.info->parameter_sizes.size()},
                                .place = launch.place});
  }();
  if (state.printed.empty()) state.printed_at = launch.place;
  state.printed += result.printed;
  state.assertions += result.assertions;
  const bool lacks_cooperation = !cooperative && waits_for_grid(result);
  if (lacks_cooperation) {
    state.log.add(
        {.kind = Kind::bad_launch,
         .place = launch.place,
         .message = "kernel '" + kernel.info->name +
                    "' synchronises its whole grid, but this launch is not cooperative",
         .hint = "Launch it with cudaLaunchCooperativeKernel, or split it into two kernels."});
  }
  state.kernel_fault = fault_of(state, result.status);
  if (lacks_cooperation) state.kernel_fault = cudaErrorLaunchFailure;
  state.timeline.add(stream, "kernel '" + kernel.info->name + "'", launch.place,
                     note_buffer_uses(state, result.buffers));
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
  return api(name, [&](Runtime& state) {
    const Kernel& kernel = kernel_of(state, stub);
    require(threads > 0, "the block size must be at least 1");
    const bool fits = shared_bytes <= dynamic_shared_limit(kernel);
    result_at(blocks) =
        fits ? resident_blocks(threads, shared_bytes + kernel.info->static_shared_bytes) : 0;
  });
}

/// A handle holds the file's number plus one, so that none is null.
size_t file_of(void** handle) { return address_of(static_cast<void*>(handle)) - 1; }

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(const FatBinaryWrapper* wrapper) {
  const Entry entry;
  return reinterpret_cast<void**>(runtime().program.add_file(wrapper->ptx_name) + 1);
}

void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}

// clang passes further arguments to these two, which say nothing that the PTX does not.

int __cudaRegisterFunction(void** handle, const void* stub, const char* symbol) {
  return query(__func__,
               [&](Runtime& state) { state.program.add_kernel(file_of(handle), stub, symbol); });
}

void __cudaRegisterVar(void** handle, void* host, const char* symbol, const char*, int,
                       size_t size) {
  query(__func__,
        [&](Runtime& state) { state.program.add_variable(file_of(handle), host, symbol, size); });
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
  return api("the launch",
             [&](Runtime& state) { launch_kernel(state, kernel, launch, arguments, false); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  const Configuration launch{grid, block, shared_bytes, stream, student_place()};
  return api(__func__,
             [&](Runtime& state) { launch_kernel(state, kernel, launch, arguments, true); });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
  return api(__func__, [&](Runtime& state) {
    const Kernel& kernel = kernel_of(state, stub);
    result_at(attributes) = {
        .sharedSizeBytes = kernel.info->static_shared_bytes,
        .localSizeBytes = kernel.info->local_bytes,
        .maxThreadsPerBlock = static_cast<int>(kernel.info->max_threads),
        .numRegs = 32,  // the most that limits no launch
        .ptxVersion = 80,
        .binaryVersion = 80,
        .maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(kernel)),
        .preferredShmemCarveout = cudaSharedmemCarveoutDefault};
  });
}

cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
  return api(__func__, [&](Runtime& state) {
    Kernel& kernel = kernel_of(state, stub);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
      return require(value >= -1 && value <= 100, "the carveout is a percentage");
    require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize, "there is no such attribute");
    require(value >= 0 && value + size_t{kernel.info->static_shared_bytes} <=
                              device_properties().sharedMemPerBlockOptin,
            "a block cannot have that much shared memory");
    kernel.dynamic_shared_limit = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache) {
  return api(__func__, [&](Runtime& state) { kernel_of(state, kernel); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig) {
  return api(__func__, [&](Runtime& state) { kernel_of(state, kernel); });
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
