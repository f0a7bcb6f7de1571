// Tiles whose rows do not line up with sectors. The loads still coalesce.

#include "calcul_cuda.h"

constexpr int kTile = 10;

__global__ void multiply(float* result, const float* left, const float* right, int width) {
  __shared__ float lefts[kTile][kTile], rights[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y, col = blockIdx.x * kTile + x;
  float sum = 0;
  for (int start = 0; start < width; start += kTile) {
    lefts[y][x] = row < width && start + x < width ? left[row * width + start + x] : 0;
    rights[y][x] = col < width && start + y < width ? right[(start + y) * width + col] : 0;
    __syncthreads();
    for (int i = 0; i < kTile; ++i) sum += lefts[y][i] * rights[i][x];
    __syncthreads();
  }
  if (row < width && col < width) result[row * width + col] = sum;
}

void matrixMulOnDevice(float* result, const float* left, const float* right, int width) {
  const size_t bytes = sizeof(float) * width * width;
  float *device_result, *device_left, *device_right;
  cudaMalloc(&device_result, bytes);
  cudaMalloc(&device_left, bytes);
  cudaMalloc(&device_right, bytes);
  cudaMemcpy(device_left, left, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device_right, right, bytes, cudaMemcpyHostToDevice);

  const int blocks = (width + kTile - 1) / kTile;
  multiply<<<dim3(blocks, blocks), dim3(kTile, kTile)>>>(device_result, device_left,
                                                         device_right, width);

  cudaMemcpy(result, device_result, bytes, cudaMemcpyDeviceToHost);
  cudaFree(device_right);
  cudaFree(device_left);
  cudaFree(device_result);
}
