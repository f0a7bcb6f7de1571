// Dynamic parallelism. clang refuses a launch in device code, so `k<<<g, b>>>(x)` is mended into
// `__wg_child<k>(g, b)(x)`, and a call of the runtime there gets the prefix `__wg_`.
#pragma once

#include "../cuda_runtime.h"

/// The engine provides this. `launch` is a __wg_child followed by the arguments, end to end.
extern "C" __device__ void __wg_launch_child(const void* kernel, const void* launch, size_t bytes);

template <auto Kernel, class Type = decltype(Kernel)>
struct __wg_child;

template <auto Kernel, class... Parameters>
struct __wg_child<Kernel, void (*)(Parameters...)> {
  /// Device code may use a constant that holds a kernel's address, but may not name the kernel.
  static constexpr auto address = Kernel;

  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;

  __WG_DEVICE_MEMBER __wg_child(dim3 g, dim3 b, size_t bytes = 0, cudaStream_t s = 0)
      : grid(g), block(b), shared_bytes(bytes), stream(s) {}

  __WG_DEVICE_MEMBER void operator()(Parameters... values) const {
    char launch[(sizeof *this + ... + sizeof values)];
    size_t used = sizeof *this;
    __builtin_memcpy(launch, this, used);
    ((__builtin_memcpy(launch + used, &values, sizeof values), used += sizeof values), ...);
    __wg_launch_child((const void*)address, launch, sizeof launch);
  }
};

// Children run one after another, so a stream is only a name. A failed launch is a finding.
__WG_DEVICE cudaError_t __wg_cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  *stream = 0;
  return cudaSuccess;
}
__WG_DEVICE cudaError_t __wg_cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
__WG_DEVICE cudaError_t __wg_cudaGetLastError() { return cudaSuccess; }
__WG_DEVICE cudaError_t __wg_cudaPeekAtLastError() { return cudaSuccess; }
__WG_DEVICE const char* __wg_cudaGetErrorString(cudaError_t error) {
  return error == cudaSuccess ? "no error" : "out of memory";
}

// For a macro that the host uses too.
__WG_HOST cudaError_t __wg_cudaGetLastError() { return cudaGetLastError(); }
__WG_HOST cudaError_t __wg_cudaPeekAtLastError() { return cudaPeekAtLastError(); }
__WG_HOST const char* __wg_cudaGetErrorString(cudaError_t error) {
  return cudaGetErrorString(error);
}

template <class T>
__WG_DEVICE cudaError_t __wg_cudaMalloc(T** pointer, size_t bytes) {
  return (*pointer = (T*)malloc(bytes)) ? cudaSuccess : cudaErrorMemoryAllocation;
}
__WG_DEVICE cudaError_t __wg_cudaFree(void* pointer) { return free(pointer), cudaSuccess; }
