// Wrong: it computes right x left.

#include "calcul_cuda.h"

__global__ void multiply(float* result, const float* left, const float* right, int width) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= width || col >= width) return;
  float sum = 0;
  for (int i = 0; i < width; ++i) sum += left[row * width + i] * right[i * width + col];
  result[row * width + col] = sum;
}

void matrixMulOnDevice(float* result, const float* left, const float* right, int width) {
  const size_t bytes = sizeof(float) * width * width;
  float *device_result, *device_left, *device_right;
  cudaMalloc(&device_result, bytes);
  cudaMalloc(&device_left, bytes);
  cudaMalloc(&device_right, bytes);
  cudaMemcpy(device_left, left, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device_right, right, bytes, cudaMemcpyHostToDevice);

  const int blocks = (width + 15) / 16;
  multiply<<<dim3(blocks, blocks), dim3(16, 16)>>>(device_result, device_right, device_left, width);

  cudaMemcpy(result, device_result, bytes, cudaMemcpyDeviceToHost);
  cudaFree(device_right);
  cudaFree(device_left);
  cudaFree(device_result);
}
