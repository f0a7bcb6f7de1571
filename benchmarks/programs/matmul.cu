// matmul SIZE: the textbook tiled kernel. matmul_opencl.cpp has the same one.

#include <cstdlib>

#include "matrices.h"

__global__ void multiply(const float* a, const float* b, float* c, int size) {
  __shared__ float a_tile[kTile][kTile];
  __shared__ float b_tile[kTile][kTile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int column = blockIdx.x * kTile + x;
  const int row = blockIdx.y * kTile + y;
  float sum = 0;
  for (int start = 0; start < size; start += kTile) {
    a_tile[y][x] = a[row * size + start + x];
    b_tile[y][x] = b[(start + y) * size + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * size + column] = sum;
}

int main(int, char** argv) {
  const int size = std::atoi(argv[1]);
  const size_t bytes = sizeof(float) * size * size;
  std::vector<float> a = make_matrix(size, 7), b = make_matrix(size, 5), c(size * size);
  float *device_a, *device_b, *device_c;
  cudaMalloc(&device_a, bytes);
  cudaMalloc(&device_b, bytes);
  cudaMalloc(&device_c, bytes);
  cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice);

  const std::clock_t start = std::clock();
  multiply<<<dim3(size / kTile, size / kTile), dim3(kTile, kTile)>>>(device_a, device_b, device_c,
                                                                     size);
  cudaDeviceSynchronize();
  const std::clock_t end = std::clock();

  cudaMemcpy(c.data(), device_c, bytes, cudaMemcpyDeviceToHost);
  for (float* buffer : {device_a, device_b, device_c}) cudaFree(buffer);
  return report(start, end, a.data(), b.data(), c.data(), size, size);
}
