// What CUDA calls return inside a stream's callback, where the documentation forbids them.

#include <unistd.h>

#include <cstdio>
#include <string>

// Each line shows the call's own code, then what cudaGetLastError gives.
#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))

const char* caller;

void show(std::string call, cudaError_t code) {
  for (size_t at; (at = call.find(' ')) != std::string::npos;) call.erase(at, 1);
  printf("%s:%s = %d %d\n", caller, call.c_str(), code, cudaGetLastError());
  fflush(stdout);
}

__device__ int variable;
__global__ void nothing() {}

int *device, *pinned, *spare, *spare_pinned, host;
cudaStream_t stream, other, spare_stream;
cudaEvent_t event, spare_event;

void queries() {
  int value;
  unsigned flags;
  size_t size;
  float time;
  void* pointer;
  cudaDeviceProp properties;
  cudaPointerAttributes attributes;
  cudaFuncAttributes function;
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetDeviceCount(&value));
  SHOW(cudaGetDevice(&value));
  SHOW(cudaRuntimeGetVersion(&value));
  SHOW(cudaDriverGetVersion(&value));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
  SHOW(cudaSetDevice(0));
  SHOW(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  SHOW(cudaMemGetInfo(&size, &size));
  SHOW(cudaPointerGetAttributes(&attributes, device));
  SHOW(cudaHostGetDevicePointer(&pointer, pinned, 0));
  SHOW(cudaFuncGetAttributes(&function, nothing));
  SHOW(cudaStreamGetFlags(other, &flags));
  SHOW(cudaStreamQuery(other));
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventElapsedTime(&time, event, event));
}

void work() {
  void* pointer;
  cudaStream_t new_stream;
  cudaEvent_t new_event;
  SHOW(cudaStreamCreate(&new_stream));
  SHOW(cudaEventCreate(&new_event));
  SHOW(cudaEventRecord(event, other));
  SHOW(cudaStreamWaitEvent(other, event));
  SHOW((nothing<<<1, 1, 0, other>>>(), cudaPeekAtLastError()));
  SHOW(cudaMemsetAsync(device, 0, 4, other));
  SHOW(cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, other));
  SHOW(cudaMalloc(&pointer, 4));
  SHOW(cudaMallocHost(&pointer, 4));
  SHOW(cudaEventDestroy(spare_event));
  SHOW(cudaStreamDestroy(spare_stream));
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaStreamSynchronize(other));
  SHOW(cudaMemcpy(&host, device, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyToSymbol(variable, &host, 4));
  SHOW(cudaFree(spare));
  SHOW(cudaFreeHost(spare_pinned));
  SHOW(cudaStreamSynchronize(stream));
  SHOW(cudaDeviceSynchronize());
}

void call_everything(void*) {
  queries();
  work();
}

template <class Add>
void try_inside(const char* name, Add add) {
  cudaMalloc(&spare, 4);
  cudaMallocHost(&spare_pinned, 4);
  cudaStreamCreate(&spare_stream);
  cudaEventCreate(&spare_event);
  caller = name;
  add();
  const cudaError_t waited = cudaStreamSynchronize(stream);
  SHOW(waited);
  SHOW(cudaFree(spare));
  SHOW(cudaFreeHost(spare_pinned));
}

int main() {
  alarm(20);  // A call that is let through may wait for its own callback.
  cudaMalloc(&device, 4);
  cudaMemset(device, 0, 4);
  cudaMallocHost(&pinned, 4);
  cudaStreamCreate(&stream);
  cudaStreamCreate(&other);
  cudaEventCreate(&event);
  cudaEventRecord(event);
  nothing<<<1, 1>>>();
  cudaDeviceSynchronize();
  try_inside("function", [] { cudaLaunchHostFunc(stream, call_everything, nullptr); });
  try_inside("callback", [] {
    cudaStreamAddCallback(
        stream, [](cudaStream_t, cudaError_t, void* data) { call_everything(data); }, nullptr, 0);
  });
  cudaFreeHost(pinned);
  cudaFree(device);
}
