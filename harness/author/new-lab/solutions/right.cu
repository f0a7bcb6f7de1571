#include <wb.h>

__global__ void combine(const float* a, const float* b, float* result, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) result[i] = a[i] + b[i];
}

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int n = 0;
  float* a = (float*)wbImport(wbArg_getInputFile(args, 0), &n);
  float* b = (float*)wbImport(wbArg_getInputFile(args, 1), &n);
  size_t bytes = n * sizeof(float);
  float* result = (float*)calloc(n, sizeof(float));

  float *deviceA, *deviceB, *deviceResult;
  cudaMalloc(&deviceA, bytes);
  cudaMalloc(&deviceB, bytes);
  cudaMalloc(&deviceResult, bytes);
  cudaMemcpy(deviceA, a, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(deviceB, b, bytes, cudaMemcpyHostToDevice);

  combine<<<(n + 255) / 256, 256>>>(deviceA, deviceB, deviceResult, n);
  cudaMemcpy(result, deviceResult, bytes, cudaMemcpyDeviceToHost);

  wbSolution(args, result, n);

  cudaFree(deviceA);
  cudaFree(deviceB);
  cudaFree(deviceResult);
  free(a);
  free(b);
  free(result);
  return 0;
}
