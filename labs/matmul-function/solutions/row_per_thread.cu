// One thread for each row. It is right, but neighbouring threads load cells a whole row apart.

#include "calcul_cuda.h"

__global__ void multiply(float* result, const float* left, const float* right, int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= width) return;
  for (int col = 0; col < width; ++col) {
    double sum = 0;
    for (int i = 0; i < width; ++i) sum += (double)left[row * width + i] * right[i * width + col];
    result[row * width + col] = (float)sum;
  }
}

void matrixMulOnDevice(float* result, const float* left, const float* right, int width) {
  const size_t bytes = sizeof(float) * width * width;
  float *device_result, *device_left, *device_right;
  cudaMalloc(&device_result, bytes);
  cudaMalloc(&device_left, bytes);
  cudaMalloc(&device_right, bytes);
  cudaMemcpy(device_left, left, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device_right, right, bytes, cudaMemcpyHostToDevice);

  multiply<<<(width + 63) / 64, 64>>>(device_result, device_left, device_right, width);

  cudaMemcpy(result, device_result, bytes, cudaMemcpyDeviceToHost);
  cudaFree(device_right);
  cudaFree(device_left);
  cudaFree(device_result);
}
