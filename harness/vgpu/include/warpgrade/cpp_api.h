// The runtime API's C++ overloads.
#pragma once

#include "../cuda_runtime_api.h"

template <class T>
__WG_HOST cudaError_t cudaMalloc(T** pointer, size_t bytes) {
  return cudaMalloc((void**)pointer, bytes);
}

template <class T>
__WG_HOST cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync((void**)pointer, bytes, stream);
}

template <class T>
__WG_HOST cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  return cudaMallocPitch((void**)pointer, pitch, width, height);
}

template <class T>
__WG_HOST cudaError_t cudaMallocManaged(T** pointer, size_t bytes,
                                        unsigned int flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void**)pointer, bytes, flags);
}

// A fractional fill value converts as usual, but the runtime hears of it and can say that it fails.
extern "C" int __cudaFillValue(double value);
template <class Value>
struct __wg_if_fractional {};
template <>
struct __wg_if_fractional<float> {
  typedef cudaError_t type;
};
template <>
struct __wg_if_fractional<double> : __wg_if_fractional<float> {};

template <class Value>
__WG_HOST typename __wg_if_fractional<Value>::type cudaMemset(void* pointer, Value value,
                                                              size_t bytes) {
  return cudaMemset(pointer, __cudaFillValue(value), bytes);
}

template <class T>
__WG_HOST cudaError_t cudaMallocHost(T** pointer, size_t bytes, unsigned int flags = 0) {
  return cudaHostAlloc((void**)pointer, bytes, flags);
}

template <class T>
__WG_HOST cudaError_t cudaHostAlloc(T** pointer, size_t bytes, unsigned int flags) {
  return cudaHostAlloc((void**)pointer, bytes, flags);
}

template <class T>
__WG_HOST cudaError_t cudaHostGetDevicePointer(T** device, void* host, unsigned int flags) {
  return cudaHostGetDevicePointer((void**)device, host, flags);
}

__WG_HOST cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned int flags) {
  return cudaEventCreateWithFlags(event, flags);
}

// CUDA 13's forms.
__WG_HOST cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation where,
                                           unsigned int, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(
      pointer, bytes, where.type == cudaMemLocationTypeDevice ? where.id : cudaCpuDeviceId, stream);
}

__WG_HOST cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                                    cudaMemLocation where) {
  return cudaMemAdvise(pointer, bytes, advice,
                       where.type == cudaMemLocationTypeDevice ? where.id : cudaCpuDeviceId);
}

template <class T>
__WG_HOST cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes,
                                         size_t offset = 0,
                                         cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void*)&symbol, from, bytes, offset, kind);
}

template <class T>
__WG_HOST cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes,
                                              size_t offset = 0,
                                              cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                              cudaStream_t stream = 0) {
  return cudaMemcpyToSymbolAsync((const void*)&symbol, from, bytes, offset, kind, stream);
}

template <class T>
__WG_HOST cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes,
                                           size_t offset = 0,
                                           cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, (const void*)&symbol, bytes, offset, kind);
}

template <class T>
__WG_HOST cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes,
                                                size_t offset = 0,
                                                cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                cudaStream_t stream = 0) {
  return cudaMemcpyFromSymbolAsync(to, (const void*)&symbol, bytes, offset, kind, stream);
}

template <class T>
__WG_HOST cudaError_t cudaGetSymbolAddress(void** pointer, const T& symbol) {
  return cudaGetSymbolAddress(pointer, (const void*)&symbol);
}

template <class T>
__WG_HOST cudaError_t cudaGetSymbolSize(size_t* bytes, const T& symbol) {
  return cudaGetSymbolSize(bytes, (const void*)&symbol);
}

template <class T>
__WG_HOST cudaError_t cudaLaunchKernel(T* kernel, dim3 grid, dim3 block, void** arguments,
                                       size_t shared_bytes = 0, cudaStream_t stream = 0) {
  return cudaLaunchKernel((const void*)kernel, grid, block, arguments, shared_bytes, stream);
}

template <class T>
__WG_HOST cudaError_t cudaLaunchCooperativeKernel(T* kernel, dim3 grid, dim3 block,
                                                  void** arguments, size_t shared_bytes = 0,
                                                  cudaStream_t stream = 0) {
  return cudaLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, shared_bytes,
                                     stream);
}

template <class T>
__WG_HOST cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* kernel) {
  return cudaFuncGetAttributes(attributes, (const void*)kernel);
}

template <class T>
__WG_HOST cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}

template <class T>
__WG_HOST cudaError_t cudaFuncSetCacheConfig(T* kernel, cudaFuncCache config) {
  return cudaFuncSetCacheConfig((const void*)kernel, config);
}

template <class T>
__WG_HOST cudaError_t cudaFuncSetSharedMemConfig(T* kernel, cudaSharedMemConfig config) {
  return cudaFuncSetSharedMemConfig((const void*)kernel, config);
}

template <class T>
__WG_HOST cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T kernel,
                                                                    int block_size,
                                                                    size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, block_size,
                                                       shared_bytes);
}

template <class T>
__WG_HOST cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, T kernel,
                                                                             int block_size,
                                                                             size_t shared_bytes,
                                                                             unsigned int flags) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)kernel,
                                                                block_size, shared_bytes, flags);
}

/// The largest block size that keeps the most threads resident, and a grid that fills the device.
template <class SharedBytes, class T>
__WG_HOST cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* grid_size,
                                                                     int* block_size, T kernel,
                                                                     SharedBytes shared_bytes_for,
                                                                     int limit = 0) {
  cudaFuncAttributes attributes;
  cudaError_t status = cudaFuncGetAttributes(&attributes, (const void*)kernel);
  if (status != cudaSuccess) return status;
  if (limit <= 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
  int processors = 0, most_threads = 0;
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  *grid_size = *block_size = 0;
  for (int size = limit; size > 0; size = (size - 1) / 32 * 32) {
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size, shared_bytes_for(size));
    if (blocks * size <= most_threads) continue;
    most_threads = blocks * size;
    *block_size = size;
    *grid_size = blocks * processors;
  }
  return cudaSuccess;
}

struct __wg_fixed_bytes {
  size_t bytes;
  size_t operator()(int) const { return bytes; }
};

template <class T>
__WG_HOST cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, T kernel,
                                                         size_t shared_bytes = 0, int limit = 0) {
  const __wg_fixed_bytes fixed = {shared_bytes};
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid_size, block_size, kernel, fixed,
                                                        limit);
}
