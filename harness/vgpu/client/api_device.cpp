#include <map>

#include "vgpu/client/api.h"
#include "vgpu/client/capture.h"
#include "vgpu/client/shared_memory.h"
#include "vgpu/protocol/kernels.h"
#include "vgpu/protocol/properties.h"
#include "vgpu/protocol/streams.h"

namespace warpgrade::vgpu::host {
namespace {

int attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
  switch (attribute) {
#define __WG_ATTRIBUTE(name, code, field) \
  case cudaDevAttr##name:                 \
    return static_cast<int>(properties.field);
#include <warpgrade/attribute_list.h>
#undef __WG_ATTRIBUTE
    default:
      refuse(cudaErrorInvalidValue, "there is no such attribute",
             "Use one of the cudaDevAttr names.");
  }
}

/// Settings that change nothing here, but that a program can read back.
struct DeviceSettings {
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache = cudaFuncCachePreferNone;
};

DeviceSettings& device_settings() {
  return the<std::map<uint32_t, DeviceSettings>>()[current_device];
}

cudaDeviceProp properties_of(int device) {
  require_device(device);
  cudaDeviceProp properties = device_properties();
  properties.pciBusID = device;
  properties.uuid.bytes[0] = static_cast<char>(device);
  return properties;
}

}  // namespace

void require_device(int device) {
  if (device >= 0 && device < device_count()) return;
  refuse(cudaErrorInvalidDevice, "there is no device " + std::to_string(device),
         "Devices are numbered from 0, and cudaGetDeviceCount says how many there are: here, " +
             std::to_string(device_count()) +
             ". A lab gives more with `devices`, and grade run with --devices.");
}

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  return query(__func__, [&](Call&) { result_at(count) = device_count(); });
}

cudaError_t cudaGetDevice(int* device) {
  return query(__func__, [&](Call&) { result_at(device) = static_cast<int>(current_device); });
}

cudaError_t cudaSetDevice(int device) {
  return query(__func__, [&](Call&) {
    require_device(device);
    current_device = device;
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) {
  return query(__func__, [&](Call&) { result_at(device) = 0; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return query(__func__, [&](Call&) { result_at(properties) = properties_of(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return query(__func__,
               [&](Call&) { result_at(value) = attribute_of(properties_of(device), attribute); });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api(__func__, [&](Call&) {
    require(flags <= 0xff, "the flags are unknown");
    device_settings().flags = flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return query(__func__, [&](Call&) { result_at(flags) = device_settings().flags; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api(__func__,
             [&](Call& call) { call.ask_after(std::nullopt, protocol::Limit{limit, value}); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return api(__func__,
             [&](Call& call) { result_at(value) = call.ask(protocol::Limit{limit}).value; });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return api(__func__, [&](Call&) { device_settings().cache = config; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return api(__func__, [&](Call&) { result_at(config) = device_settings().cache; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
  return api(__func__, [](Call&) {});
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return api(__func__, [&](Call&) { result_at(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceSynchronize() {
  return api(__func__, [](Call& call) {
    require_no_capture(std::nullopt);
    call.ask_after(std::nullopt, protocol::Wait{});
  });
}

cudaError_t cudaDeviceReset() {
  return query(__func__, [](Call& call) {
    for (const uint64_t address : call.ask_after(std::nullopt, protocol::Reset{}))
      the<SharedMemory>().release(address);
    device_settings() = {};
  });
}

cudaError_t cudaDriverGetVersion(int* version) {
  return query(__func__, [&](Call&) { result_at(version) = CUDART_VERSION; });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return query(__func__, [&](Call&) { result_at(version) = CUDART_VERSION; });
}

cudaError_t cudaProfilerStart() {
  return api(__func__, [](Call&) {});
}

cudaError_t cudaProfilerStop() {
  return api(__func__, [](Call&) {});
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
