// CUDA lists the cards, because only it applies CUDA_VISIBLE_DEVICES as students' programs will.
// No context is created.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "compile/driver_library.h"
#include "compile/toolchain.h"
#include "compile/tools.h"

namespace warpgrade::compile {
namespace {

using Uuid = std::array<unsigned char, 16>;

std::string uuid_text(std::string text, const Uuid& bytes) {
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", bytes[i]);
  }
  return text;
}

std::vector<Gpu> list_gpus() {
  constexpr int kMajorAttribute = 75;
  constexpr int kMinorAttribute = 76;
  const DriverLibrary cuda("libcuda.so.1");
  int count = 0;
  if (!cuda.call("cuInit", 0U) || !cuda.call("cuDeviceGetCount", &count)) return {};
  std::vector<Gpu> gpus;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    int device = 0;
    int major = 0;
    int minor = 0;
    std::array<char, 256> name{};
    Uuid card{};
    Uuid instance{};
    if (cuda.call("cuDeviceGet", &device, ordinal) &&
        cuda.call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), device) &&
        cuda.call("cuDeviceGetAttribute", &major, kMajorAttribute, device) &&
        cuda.call("cuDeviceGetAttribute", &minor, kMinorAttribute, device) &&
        cuda.call("cuDeviceGetUuid", card.data(), device) &&
        cuda.call("cuDeviceGetUuid_v2", instance.data(), device)) {
      // The two differ for a slice of a partitioned card.
      gpus.push_back({.name = name.data(),
                      .uuid = uuid_text(instance == card ? "GPU" : "MIG", instance),
                      .architecture = major * 10 + minor});
    }
  }
  return gpus;
}

std::vector<std::string> list_opencl_drivers() {
  std::vector<std::string> drivers;
  std::error_code error;
  for (fs::directory_iterator file(opencl_vendors_folder(), error), end; file != end;
       file.increment(error)) {
    if (file->path().extension() == ".icd" && file->is_regular_file(error)) {
      drivers.emplace_back(trim(read_file(*file)));
    }
  }
  std::ranges::sort(drivers);
  return drivers;
}

}  // namespace

fs::path opencl_vendors_folder() {
  if (fs::path chosen = environment_value("OCL_ICD_VENDORS"); !chosen.empty()) return chosen;
  if (const std::optional<Tool>& compiler = find_host_compiler()) {
    fs::path in_conda = prefix_of(*compiler) / "etc/OpenCL/vendors";
    std::error_code ignored;
    if (fs::is_directory(in_conda, ignored)) return in_conda;
  }
  return "/etc/OpenCL/vendors";
}

const std::vector<Gpu>& find_gpus() {
  static const std::vector<Gpu> gpus = list_gpus();
  return gpus;
}

const std::vector<std::string>& find_opencl_drivers() {
  static const std::vector<std::string> drivers = list_opencl_drivers();
  return drivers;
}

}  // namespace warpgrade::compile
