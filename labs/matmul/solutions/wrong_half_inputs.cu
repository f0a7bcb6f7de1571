// Wrong: A is rounded to half precision, which keeps 11 bits where float keeps 24.

#include <cuda_fp16.h>
#include <wb.h>

constexpr int kSide = 16;

__global__ void multiply(const float* a, const float* b, float* c, int m, int k, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += __half2float(__float2half(a[row * k + i])) * b[i * n + col];
  c[row * n + col] = sum;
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
