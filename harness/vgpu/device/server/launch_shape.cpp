#include "vgpu/device/server/launch_shape.h"

#include "vgpu/protocol/properties.h"
#include "vgpu/protocol/refusal.h"

namespace warpgrade::vgpu::server {
namespace {

using Shape = std::array<uint32_t, 3>;

/// An H100's. The engine can hold this many multiprocessors' blocks at once, so a grid that was
/// sized for a real card is not refused.
constexpr uint64_t kMostMultiprocessors = 132;

std::string shape_text(Shape shape) {
  return "(" + std::to_string(shape[0]) + ", " + std::to_string(shape[1]) + ", " +
         std::to_string(shape[2]) + ")";
}

uint64_t count_of(Shape shape) { return uint64_t{shape[0]} * shape[1] * shape[2]; }

bool exceeds(Shape shape, const int* limits) {
  const auto over = [&](int axis) { return shape[axis] > static_cast<unsigned>(limits[axis]); };
  return over(0) || over(1) || over(2);
}

}  // namespace

/// Before CUDA 13, a bad shape gave cudaErrorInvalidConfiguration.
void check_shape(const LoadedKernel& kernel, const protocol::Launch& launch) {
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
  if (launch.shared_bytes > kernel.most_dynamic_shared_bytes()) {
    refuse_launch("asks for " + bytes_text(launch.shared_bytes) +
                      " of dynamic shared memory, but may have " +
                      bytes_text(kernel.most_dynamic_shared_bytes()),
                  "The third launch parameter is the bytes for one block, not for the whole grid.");
  }
  const uint64_t resident = resident_blocks(static_cast<int>(threads),
                                            launch.shared_bytes + kernel.info->static_shared_bytes);
  if (launch.cooperative && count_of(launch.grid) > resident * kMostMultiprocessors) {
    refuse_launch("has more blocks than a GPU holds at once",
                  "Size the grid from cudaOccupancyMaxActiveBlocksPerMultiprocessor and the number "
                  "of multiprocessors.",
                  cudaErrorCooperativeLaunchTooLarge);
  }
}

}  // namespace warpgrade::vgpu::server
