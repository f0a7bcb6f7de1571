#include "backend/nvidia/speed/gpus.h"

#include <array>
#include <chrono>
#include <optional>
#include <thread>

#include "compile/driver_library.h"

namespace warpgrade::speed {
namespace {

/// The share of the driver's last sampling period, at most a second, in which a kernel ran.
std::optional<unsigned> percent_in_use(const Gpu& gpu) {
  static const compile::DriverLibrary nvml("libnvidia-ml.so.1");
  static const bool ready = nvml.call("nvmlInit_v2");
  void* device = nullptr;
  std::array<unsigned, 2> kernels_and_memory{};
  if (!ready || !nvml.call("nvmlDeviceGetHandleByUUID", gpu.uuid.c_str(), &device) ||
      !nvml.call("nvmlDeviceGetUtilizationRates", device, kernels_and_memory.data())) {
    return std::nullopt;
  }
  return kernels_and_memory[0];
}

}  // namespace

bool is_busy(const Gpu& gpu) {
  constexpr unsigned kIdlePercent = 5;  // a desktop that only draws stays under this
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(2200);
  while (percent_in_use(gpu).value_or(0) > kIdlePercent) {
    if (std::chrono::steady_clock::now() > deadline) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
  }
  return false;
}

}  // namespace warpgrade::speed
