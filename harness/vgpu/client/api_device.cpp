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

}  // namespace

void require_device(int device) {
  if (device == 0) return;
  refuse(cudaErrorInvalidDevice, "there is no device " + std::to_string(device),
         "Devices are numbered from 0, and cudaGetDeviceCount says how many there are: here, one.");
}

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  return query(__func__, [&](Call&) { result_at(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return query(__func__, [&](Call&) { result_at(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return query(__func__, [&](Call&) { require_device(device); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) {
  return query(__func__, [&](Call&) { result_at(device) = 0; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return query(__func__, [&](Call&) {
    require_device(device);
    result_at(properties) = device_properties();
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return query(__func__, [&](Call&) {
    require_device(device);
    result_at(value) = attribute_of(device_properties(), attribute);
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return query(__func__, [&](Call&) {
    require_device(device);
    require_device(peer);
    result_at(can) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
  return api(__func__, [&](Call&) {
    require_device(peer);
    refuse(cudaErrorPeerAccessUnsupported, "there is no other device",
           "Ask cudaDeviceCanAccessPeer first.");
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return api(__func__, [&](Call&) {
    require_device(peer);
    refuse(cudaErrorPeerAccessNotEnabled, "peer access is not on", "Remove this call.");
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api(__func__, [&](Call&) {
    require(flags <= 0xff, "the flags are unknown");
    the<DeviceSettings>().flags = flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return query(__func__, [&](Call&) { result_at(flags) = the<DeviceSettings>().flags; });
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
  return api(__func__, [&](Call&) { the<DeviceSettings>().cache = config; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return api(__func__, [&](Call&) { result_at(config) = the<DeviceSettings>().cache; });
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
    call.ask_after(std::nullopt, protocol::Reset{});
    the<SharedMemory>().reset();
    the<DeviceSettings>() = {};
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
