// Wrong: one block holds 1,024 threads at most, so the launch fails once the width passes 32.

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

  multiply<<<1, dim3(width, width)>>>(device_result, device_left, device_right, width);

  cudaMemcpy(result, device_result, bytes, cudaMemcpyDeviceToHost);
  cudaFree(device_right);
  cudaFree(device_left);
  cudaFree(device_result);
}
