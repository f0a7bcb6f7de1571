// Wrong: tiles that hang over the bottom of a matrix are read from past its end.

#include <wb.h>

constexpr int kSide = 16;

__device__ float cell_or_zero(const float* matrix, int row, int col, int cols) {
  return col < cols ? matrix[row * cols + col] : 0.0f;
}

__global__ void multiply(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float a_tile[kSide][kSide];
  __shared__ float b_tile[kSide][kSide];
  const int row = blockIdx.y * kSide + threadIdx.y;
  const int col = blockIdx.x * kSide + threadIdx.x;

  float sum = 0;
  for (int first = 0; first < k; first += kSide) {
    a_tile[threadIdx.y][threadIdx.x] = cell_or_zero(a, row, first + threadIdx.x, k);
    b_tile[threadIdx.y][threadIdx.x] = cell_or_zero(b, first + threadIdx.y, col, n);
    __syncthreads();
    for (int i = 0; i < kSide; ++i) sum += a_tile[threadIdx.y][i] * b_tile[i][threadIdx.x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int m = 0, k = 0, n = 0;
  float* a = (float*)wbImport(wbArg_getInputFile(args, 0), &m, &k);
  float* b = (float*)wbImport(wbArg_getInputFile(args, 1), &k, &n);
  float* c = (float*)malloc(sizeof(float) * m * n);

  float *device_a, *device_b, *device_c;
  cudaMalloc(&device_a, sizeof(float) * m * k);
  cudaMalloc(&device_b, sizeof(float) * k * n);
  cudaMalloc(&device_c, sizeof(float) * m * n);
  cudaMemcpy(device_a, a, sizeof(float) * m * k, cudaMemcpyHostToDevice);
  cudaMemcpy(device_b, b, sizeof(float) * k * n, cudaMemcpyHostToDevice);

  const dim3 grid((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);
  multiply<<<grid, dim3(kSide, kSide)>>>(device_a, device_b, device_c, m, k, n);

  cudaMemcpy(c, device_c, sizeof(float) * m * n, cudaMemcpyDeviceToHost);
  wbSolution(args, c, m, n);
  cudaFree(device_c);
  cudaFree(device_b);
  cudaFree(device_a);
  free(c);
  free(b);
  free(a);
}
