// Four threads share each cell and join their sums with shuffles: quite another order of summation.

#include <wb.h>

constexpr int kParts = 4;

__global__ void multiply(const float* a, const float* b, float* c, int m, int k, int n) {
  const int cell = (blockIdx.x * blockDim.x + threadIdx.x) / kParts;
  const int part = threadIdx.x % kParts;
  float sum = 0;
  if (cell < m * n) {
    const int row = cell / n, col = cell % n;
    for (int i = k - 1 - part; i >= 0; i -= kParts) sum += a[row * k + i] * b[i * n + col];
  }
  for (int gap = kParts / 2; gap > 0; gap /= 2) sum += __shfl_xor_sync(0xffffffff, sum, gap);
  if (cell < m * n && part == 0) c[cell] = sum;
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

  multiply<<<(m * n * kParts + 127) / 128, 128>>>(device_a, device_b, device_c, m, k, n);

  cudaMemcpy(c, device_c, sizeof(float) * m * n, cudaMemcpyDeviceToHost);
  wbSolution(args, c, m, n);
  cudaFree(device_c);
  cudaFree(device_b);
  cudaFree(device_a);
  free(c);
  free(b);
  free(a);
}
