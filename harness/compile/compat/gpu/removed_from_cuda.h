// What older course material uses and newer toolkits have dropped. nvcc reads this before every
// CUDA file.
#pragma once

#include <cuda_runtime.h>

#if CUDART_VERSION >= 13000
#define cudaThreadSynchronize cudaDeviceSynchronize
#define cudaThreadExit cudaDeviceReset
#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig

inline cudaMemLocation __warpgrade_location(int __device) {
  cudaMemLocation __location = {};
  __location.type =
      __device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  __location.id = __device;
  return __location;
}

inline cudaError_t cudaMemPrefetchAsync(const void* __data, size_t __bytes, int __device,
                                        cudaStream_t __stream = 0) {
  return cudaMemPrefetchAsync(__data, __bytes, __warpgrade_location(__device), 0, __stream);
}

inline cudaError_t cudaMemAdvise(const void* __data, size_t __bytes, cudaMemoryAdvise __advice,
                                 int __device) {
  return cudaMemAdvise(__data, __bytes, __advice, __warpgrade_location(__device));
}

// Defined for programs that name one of these members.
#ifdef WARPGRADE_REMOVED_PROPERTIES
struct warpgrade_device_properties : cudaDeviceProp {
  int clockRate;
  int memoryClockRate;
  int deviceOverlap;
  int kernelExecTimeoutEnabled;
  int computeMode;
  int maxTexture1DLinear;
  int singleToDoublePrecisionPerfRatio;
  int cooperativeMultiDeviceLaunch;
};

inline cudaError_t cudaGetDeviceProperties(warpgrade_device_properties* properties, int device) {
  const cudaError_t status =
      cudaGetDeviceProperties(static_cast<cudaDeviceProp*>(properties), device);
  if (status != cudaSuccess) return status;
  const auto attribute = [device](cudaDeviceAttr which) {
    int value = 0;
    cudaDeviceGetAttribute(&value, which, device);
    return value;
  };
  properties->clockRate = attribute(cudaDevAttrClockRate);
  properties->memoryClockRate = attribute(cudaDevAttrMemoryClockRate);
  properties->deviceOverlap = attribute(cudaDevAttrGpuOverlap);
  properties->kernelExecTimeoutEnabled = attribute(cudaDevAttrKernelExecTimeout);
  properties->computeMode = attribute(cudaDevAttrComputeMode);
  properties->maxTexture1DLinear = attribute(cudaDevAttrMaxTexture1DLinearWidth);
  properties->singleToDoublePrecisionPerfRatio =
      attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  properties->cooperativeMultiDeviceLaunch = 0;
  return cudaSuccess;
}

#define cudaDeviceProp warpgrade_device_properties
#endif
#endif

// Warp functions without a mask ended with Volta. They acted on the lanes that were running. The
// student's calls are renamed to these, since libraries use the old names for other things.
#ifdef __CUDACC__
template <class __T>
__device__ __T __warpgrade_shfl(__T __value, int __lane, int __width = 32) {
  return __shfl_sync(__activemask(), __value, __lane, __width);
}
template <class __T>
__device__ __T __warpgrade_shfl_up(__T __value, unsigned __delta, int __width = 32) {
  return __shfl_up_sync(__activemask(), __value, __delta, __width);
}
template <class __T>
__device__ __T __warpgrade_shfl_down(__T __value, unsigned __delta, int __width = 32) {
  return __shfl_down_sync(__activemask(), __value, __delta, __width);
}
template <class __T>
__device__ __T __warpgrade_shfl_xor(__T __value, int __lanes, int __width = 32) {
  return __shfl_xor_sync(__activemask(), __value, __lanes, __width);
}
inline __device__ unsigned __warpgrade_ballot(int __vote) {
  return __ballot_sync(__activemask(), __vote);
}
inline __device__ int __warpgrade_any(int __vote) { return __any_sync(__activemask(), __vote); }
inline __device__ int __warpgrade_all(int __vote) { return __all_sync(__activemask(), __vote); }
#endif
