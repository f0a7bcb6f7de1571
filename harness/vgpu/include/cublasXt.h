/* cuBLASXt's matrix product, whose operands may be on the host. It runs on the one device. */
#pragma once

#include "cublas_v2.h"

typedef struct cublasXtContext* cublasXtHandle_t;

__WG_HOST cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle) {
  return cublasCreate((cublasHandle_t*)handle);
}
__WG_HOST cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
  return cublasDestroy((cublasHandle_t)handle);
}
__WG_HOST cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size) {
  return size > 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}
__WG_HOST cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count,
                                              const int* devices) {
  return count == 1 && devices[0] == 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

/* A device buffer with the same layout, which holds the matrix if `from` is given. */
__WG_HOST void* __wg_matrix_on_device(const void* from, size_t rows, size_t columns, size_t ld,
                                      size_t size) {
  void* copy;
  cudaMalloc(&copy, ld * columns * size);
  if (from) cudaMemcpy2D(copy, ld * size, from, ld * size, rows * size, columns, cudaMemcpyDefault);
  return copy;
}

#define __WG_XT_GEMM(S, T)                                                                         \
  __WG_HOST cublasStatus_t cublasXt##S##gemm(                                                      \
      cublasXtHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, size_t m,       \
      size_t n, size_t k, const T* alpha, const T* A, size_t lda, const T* B, size_t ldb,          \
      const T* beta, T* C, size_t ldc) {                                                           \
    T* a = (T*)__wg_matrix_on_device(A, transa ? k : m, transa ? m : k, lda, sizeof(T));           \
    T* b = (T*)__wg_matrix_on_device(B, transb ? n : k, transb ? k : n, ldb, sizeof(T));           \
    T* c = (T*)__wg_matrix_on_device(*beta == 0 ? 0 : C, m, n, ldc, sizeof(T));                    \
    const cublasStatus_t status = cublas##S##gemm((cublasHandle_t)handle, transa, transb, m, n, k, \
                                                  alpha, a, lda, b, ldb, beta, c, ldc);            \
    if (status == CUBLAS_STATUS_SUCCESS)                                                           \
      cudaMemcpy2D(C, ldc * sizeof(T), c, ldc * sizeof(T), m * sizeof(T), n, cudaMemcpyDefault);   \
    cudaFree(a);                                                                                   \
    cudaFree(b);                                                                                   \
    cudaFree(c);                                                                                   \
    return status;                                                                                 \
  }
__WG_XT_GEMM(S, float)
__WG_XT_GEMM(D, double)
#undef __WG_XT_GEMM
