// The baseline for speed: cuBLAS in float32. Its default mode uses no tensor cores for that.

#include <cublas_v2.h>
#include <wb.h>

template <class Status>
void check(Status status) {
  if (status == 0) return;
  wbLog(ERROR, "a CUDA or cuBLAS call failed with code ", static_cast<int>(status));
  exit(1);
}

float* copy_to_device(const float* host, size_t count) {
  float* device;
  check(cudaMalloc(&device, count * sizeof(float)));
  check(cudaMemcpy(device, host, count * sizeof(float), cudaMemcpyHostToDevice));
  return device;
}

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int m = 0, k = 0, n = 0;
  auto* a = static_cast<float*>(wbImport(wbArg_getInputFile(args, 0), &m, &k));
  auto* b = static_cast<float*>(wbImport(wbArg_getInputFile(args, 1), &k, &n));
  std::vector<float> c(size_t(m) * n);

  float* device_a = copy_to_device(a, size_t(m) * k);
  float* device_b = copy_to_device(b, size_t(k) * n);
  float* device_c;
  check(cudaMalloc(&device_c, c.size() * sizeof(float)));

  cublasHandle_t cublas;
  check(cublasCreate(&cublas));
  const float one = 1, zero = 0;
  // cuBLAS reads matrices by columns, and so sees each of ours transposed: C' = B' A'.
  check(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, device_b, n, device_a, k,
                    &zero, device_c, n));
  check(cudaMemcpy(c.data(), device_c, c.size() * sizeof(float), cudaMemcpyDeviceToHost));
  wbSolution(args, c.data(), m, n);

  check(cublasDestroy(cublas));
  for (float* buffer : {device_a, device_b, device_c}) check(cudaFree(buffer));
  free(a);
  free(b);
}
