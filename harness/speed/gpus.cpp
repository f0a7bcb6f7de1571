// The driver's libraries are opened at run time, so grade builds and starts without them. CUDA
// lists the cards, because only it applies CUDA_VISIBLE_DEVICES as students' programs will; NVML
// says how much they are used. Neither creates a context.

#include "speed/gpus.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <chrono>
#include <optional>
#include <thread>

namespace warpgrade::speed {
namespace {

/// Both libraries return 0 for success.
class DriverLibrary {
 public:
  explicit DriverLibrary(const char* name) : handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {}

  template <class... Arguments>
  bool call(const char* function, Arguments... arguments) const {
    void* address = handle_ != nullptr ? dlsym(handle_, function) : nullptr;
    return address != nullptr &&
           reinterpret_cast<int (*)(Arguments...)>(address)(arguments...) == 0;
  }

 private:
  void* handle_;
};

std::string uuid_text(const std::array<unsigned char, 16>& bytes) {
  std::string text = "GPU";
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", bytes[i]);
  }
  return text;
}

std::vector<Gpu> list_gpus() {
  const DriverLibrary cuda("libcuda.so.1");
  int count = 0;
  if (!cuda.call("cuInit", 0U) || !cuda.call("cuDeviceGetCount", &count)) return {};
  std::vector<Gpu> gpus;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    int device = 0;
    std::array<char, 256> name{};
    std::array<unsigned char, 16> card{};
    std::array<unsigned char, 16> instance{};
    if (cuda.call("cuDeviceGet", &device, ordinal) &&
        cuda.call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), device) &&
        cuda.call("cuDeviceGetUuid", card.data(), device) &&
        cuda.call("cuDeviceGetUuid_v2", instance.data(), device)) {
      // The two differ for a slice of a partitioned card.
      std::string uuid = uuid_text(instance);
      if (instance != card) uuid.replace(0, 3, "MIG");
      gpus.push_back({uuid, name.data()});
    }
  }
  return gpus;
}

/// The share of the driver's last sampling period, at most a second, in which a kernel ran.
std::optional<unsigned> percent_in_use(const Gpu& gpu) {
  static const DriverLibrary nvml("libnvidia-ml.so.1");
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

const std::vector<Gpu>& visible_gpus() {
  static const std::vector<Gpu> gpus = list_gpus();
  return gpus;
}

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
