#include "vgpu/protocol/properties.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace warpgrade::vgpu {

int device_count() {
  static const char* const text = std::getenv("WARPGRADE_DEVICES");
  static const int count = text == nullptr ? 1 : static_cast<int>(std::strtol(text, nullptr, 10));
  return count;
}

const cudaDeviceProp& device_properties() {
  static const cudaDeviceProp properties = [] {
    cudaDeviceProp p{.name = "Warpgrade virtual GPU"};
    p.major = 8;
    // Few, because programs size their grids by this and every thread is interpreted.
    p.multiProcessorCount = 4;
    p.warpSize = 32;
    p.clockRate = p.memoryClockRate = 1'000'000;
    p.maxThreadsPerBlock = p.maxThreadsDim[0] = p.maxThreadsDim[1] = 1024;
    p.maxThreadsDim[2] = 64;
    p.maxGridSize[0] = INT_MAX;
    p.maxGridSize[1] = p.maxGridSize[2] = 65535;
    p.maxThreadsPerMultiProcessor = 2048;
    p.maxBlocksPerMultiProcessor = 32;
    p.regsPerBlock = p.regsPerMultiprocessor = 65536;
    p.totalGlobalMem = UINT32_MAX;  // the engine's offsets have 32 bits
    p.totalConstMem = 64 << 10;
    p.memPitch = INT_MAX;
    p.sharedMemPerBlock = 48 << 10;
    p.sharedMemPerBlockOptin = 163 << 10;
    p.sharedMemPerMultiprocessor = 164 << 10;
    p.reservedSharedMemPerBlock = 1 << 10;
    p.memoryBusWidth = 256;
    p.l2CacheSize = 4 << 20;
    p.globalL1CacheSupported = p.localL1CacheSupported = 1;
    p.deviceOverlap = p.concurrentKernels = p.streamPrioritiesSupported = 1;
    p.asyncEngineCount = p.singleToDoublePrecisionPerfRatio = 2;
    p.computePreemptionSupported = p.cooperativeLaunch = 1;
    p.canMapHostMemory = p.unifiedAddressing = p.managedMemory = p.concurrentManagedAccess = 1;
    p.hostRegisterSupported = p.canUseHostPointerForRegisteredMem = p.memoryPoolsSupported = 1;
    p.textureAlignment = p.surfaceAlignment = 512;
    p.texturePitchAlignment = 32;
    return p;
  }();
  return properties;
}

int resident_blocks(int threads, size_t shared_bytes) {
  const cudaDeviceProp& device = device_properties();
  if (threads > device.maxThreadsPerBlock || shared_bytes > device.sharedMemPerBlockOptin) return 0;
  const int whole_warps = (threads + 31) / 32 * 32;
  const size_t by_memory =
      device.sharedMemPerMultiprocessor / (shared_bytes + device.reservedSharedMemPerBlock);
  return std::min({device.maxBlocksPerMultiProcessor,
                   device.maxThreadsPerMultiProcessor / whole_warps, static_cast<int>(by_memory)});
}

}  // namespace warpgrade::vgpu
