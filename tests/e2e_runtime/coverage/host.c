#include <cuda_runtime.h>

int round_trip_in_c(int value) {
  int back = 0;
  void* device;
  struct cudaDeviceProp properties;
  if (cudaGetDeviceProperties(&properties, 0) != cudaSuccess || properties.warpSize != 32)
    return -1;
  cudaMalloc(&device, sizeof value);
  cudaMemcpy(device, &value, sizeof value, cudaMemcpyHostToDevice);
  cudaMemcpy(&back, device, sizeof back, cudaMemcpyDeviceToHost);
  cudaFree(device);
  return back;
}
