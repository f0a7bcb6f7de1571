#pragma once

#include <cublasLt.h>
#include <cublas_v2.h>

#include "show.h"

constexpr cublasOperation_t kN = CUBLAS_OP_N, kT = CUBLAS_OP_T, kC = CUBLAS_OP_C;
constexpr cublasFillMode_t kLower = CUBLAS_FILL_MODE_LOWER, kUpper = CUBLAS_FILL_MODE_UPPER;
constexpr cublasSideMode_t kLeft = CUBLAS_SIDE_LEFT, kRight = CUBLAS_SIDE_RIGHT;

// Runs a call on fresh operands, and shows all that it could have written.
#define BLAS(T, ...)                 \
  do {                               \
    Array<T> a(400), b(400), c(400); \
    STATUS(__VA_ARGS__);             \
    exact("b", b);                   \
    exact("c", c);                   \
  } while (false)
#define Z(array) array.as<cuComplex>()

inline void blas_vectors(cublasHandle_t h) {
  const float two = 2, three = 3;
  const cuComplex z = {2, -1};
  float sum = 0;
  int at = 0;
  cuComplex dot = {};
  BLAS(float, cublasSaxpy(h, 50, &two, a, 2, c, -3));
  BLAS(float, cublasScopy(h, 50, a, -1, c, 2));
  BLAS(float, cublasSswap(h, 50, b, 1, c, 3));
  BLAS(float, cublasSrot(h, 50, b, 1, c, 2, &two, &three));
  BLAS(float, cublasSscal(h, 50, &two, c, 3));
  BLAS(float, cublasSscal(h, 50, &two, c, -1));
  BLAS(float, cublasSaxpy(h, -1, &two, a, 1, c, 1));
  BLAS(float, cublasCsscal(h, 50, &two, Z(c), 2));
  BLAS(float, cublasCaxpy(h, 50, &z, Z(a), 1, Z(c), 1));
  Array<float> x(300), y(300), four(std::vector<float>{1, -1, 1, 1});
  STATUS((cublasSdot(h, 100, x, 3, y, -2, &sum), sum));
  STATUS((cublasSdot(h, 0, x, 1, y, 1, &sum), sum));
  STATUS((cublasSasum(h, 100, x, 2, &sum), sum));
  STATUS((cublasSasum(h, 100, x, -1, &sum), sum));
  STATUS((cublasScasum(h, 100, Z(x), 1, &sum), sum));
  STATUS((cublasSnrm2(h, 4, four, 1, &sum), sum + 0.5f));
  STATUS((cublasIsamax(h, 100, x, 2, &at), at));
  STATUS((cublasIsamin(h, 100, x, 1, &at), at));
  STATUS((cublasIsamax(h, 0, x, 1, &at), at));
  STATUS((cublasCdotc(h, 100, Z(x), 1, Z(y), 1, &dot), dot.x * 1000 + dot.y));
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  BLAS(double, cublasDdot(h, 100, a, 1, b, 1, c + 5));
  BLAS(double, cublasDgemm(h, kN, kN, 4, 5, 6, a + 399, a, 4, b, 6, b + 399, c, 4));
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
}

inline void blas_matrices(cublasHandle_t h) {
  const float two = 2, three = 3, zero = 0;
  const cuComplex z = {2, -1}, w = {0, 3};
  BLAS(float, cublasSgemv(h, kN, 7, 9, &two, a, 8, b, 2, &three, c, -1));
  BLAS(float, cublasSgemv(h, kT, 7, 9, &two, a, 8, b, -2, &zero, c, 3));
  BLAS(float, cublasSgemv(h, kN, 7, 0, &two, a, 8, b, 1, &three, c, 1));
  BLAS(float, cublasSger(h, 7, 9, &two, a, 1, b, 2, c, 8));
  BLAS(float, cublasCgerc(h, 7, 9, &z, Z(a), 1, Z(b), 2, Z(c), 8));
  BLAS(float, cublasSsymv(h, kUpper, 7, &two, a, 8, b, 1, &three, c, 1));
  BLAS(float, cublasChemv(h, kLower, 7, &z, Z(a), 8, Z(b), 1, &w, Z(c), 1));
  BLAS(float, cublasSsyr(h, kLower, 7, &two, a, 2, c, 8));
  BLAS(float, cublasStrmv(h, kUpper, kT, CUBLAS_DIAG_NON_UNIT, 7, a, 8, c, 1));
  BLAS(float, cublasStrsv(h, kLower, kT, CUBLAS_DIAG_UNIT, 6, a, 8, c, 2));
  BLAS(float, cublasSgemm(h, kN, kT, 17, 9, 5, &two, a, 18, b, 10, &three, c, 19));
  BLAS(float, cublasSgemm(h, kT, kN, 3, 4, 0, &two, a, 1, b, 1, &three, c, 3));
  BLAS(float, cublasCgemm(h, kC, kT, 7, 9, 5, &z, Z(a), 6, Z(b), 10, &w, Z(c), 8));
  BLAS(float,
       cublasSgemmStridedBatched(h, kN, kN, 4, 5, 6, &two, a, 4, 0, b, 6, 31, &three, c, 5, 25, 3));
  BLAS(float, cublasSsymm(h, kRight, kLower, 7, 9, &two, a, 9, b, 8, &three, c, 7));
  BLAS(float, cublasSsyrk(h, kUpper, kT, 7, 9, &two, a, 10, &three, c, 8));
  BLAS(float, cublasCherk(h, kLower, kN, 7, 9, &two, Z(a), 8, &three, Z(c), 8));
  BLAS(float, cublasStrmm(h, kRight, kUpper, kN, CUBLAS_DIAG_UNIT, 7, 9, &two, a, 9, b, 8, c, 7));
  BLAS(float, cublasStrsm(h, kLeft, kUpper, kN, CUBLAS_DIAG_UNIT, 6, 9, &two, a, 9, c, 8));
  BLAS(float, cublasStrsm(h, kRight, kLower, kT, CUBLAS_DIAG_UNIT, 9, 6, &two, a, 9, c, 9));
  BLAS(float, cublasSgeam(h, kT, kN, 7, 9, &two, a, 10, &three, b, 8, c, 7));
  BLAS(float, cublasSgeam(h, kT, kN, 7, 9, &two, a, 10, &zero, nullptr, 8, c, 7));
  BLAS(float, cublasSdgmm(h, kRight, 7, 9, a, 8, b, 2, c, 7));
  const __half half_two = 2.0f;
  BLAS(__half, cublasHgemm(h, kN, kN, 8, 9, 10, &half_two, a, 8, b, 10, &half_two, c, 8));

  Array<__half> a(256), b(256);
  Array<float> c(256);
  STATUS(cublasGemmEx(h, kT, kN, 8, 8, 8, &two, a, CUDA_R_16F, 8, b, CUDA_R_16F, 8, &three, c,
                      CUDA_R_32F, 8, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  Array<void*> as({a + 64, a.at}), bs({b.at, b + 128}), cs({c + 64, c + 128});
  STATUS(cublasGemmBatchedEx(h, kN, kN, 8, 8, 8, &two, as, CUDA_R_16F, 8, bs, CUDA_R_16F, 8, &zero,
                             cs, CUDA_R_32F, 8, 2, CUDA_R_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
  exact("ex", c);
  Array<signed char> bytes(256);
  Array<int> whole(64);
  const int one = 1;
  STATUS(cublasGemmEx(h, kT, kN, 8, 8, 16, &one, bytes, CUDA_R_8I, 16, bytes + 128, CUDA_R_8I, 16,
                      &one, whole, CUDA_R_32I, 8, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
  exact("int8", whole);
}

inline void blas_light() {
  cublasLtHandle_t h;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t la, lb, lc;
  Array<float> a(64), b(64), c(64), d(64), bias(8);
  const float two = 2;
  cublasLtCreate(&h);
  cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSA, &kT, sizeof kT);
  cublasLtMatrixLayoutCreate(&la, CUDA_R_32F, 6, 4, 8);
  cublasLtMatrixLayoutCreate(&lb, CUDA_R_32F, 6, 5, 8);
  cublasLtMatrixLayoutCreate(&lc, CUDA_R_32F, 4, 5, 8);
  const auto multiply = [&](cublasLtMatrixLayout_t second) {
    return cublasLtMatmul(h, product, &two, a, la, b, second, &two, c, lc, d, lc, 0, 0, 0, 0);
  };
  STATUS(multiply(lb));
  exact("lt", d);
  STATUS(multiply(lc));
  for (const cublasLtOrder_t order : {CUBLASLT_ORDER_ROW, CUBLASLT_ORDER_COL}) {
    for (const auto layout : {la, lb, lc})
      cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
    STATUS(multiply(lb));
    exact("lt-order", d);
  }
  const cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_RELU_BIAS;
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue,
                                 sizeof epilogue);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias.at,
                                 sizeof bias.at);
  STATUS(multiply(lb));
  exact("lt-bias", d);
  for (const auto layout : {la, lb, lc}) cublasLtMatrixLayoutDestroy(layout);
  cublasLtMatmulDescDestroy(product);
  cublasLtDestroy(h);
}

inline void blas_refusals(cublasHandle_t h) {
  Array<float> a(400), c(400);
  const float one = 1;
  float host[8];
  STATUS(cublasSgemm(nullptr, kN, kN, 4, 4, 4, &one, a, 4, a, 4, &one, c, 4));
  STATUS(cublasSgemm(h, kN, kN, -1, 4, 4, &one, a, 4, a, 4, &one, c, 4));
  STATUS(cublasSgemm(h, kN, kN, 5, 4, 4, &one, a, 4, a, 4, &one, c, 5));
  STATUS(cublasSgemm(h, kN, kT, 4, 5, 4, &one, a, 4, a, 4, &one, c, 4));
  STATUS(cublasSgemm(h, kN, kN, 4, 4, 4, &one, a, 4, a, 4, &one, c, 3));
  STATUS(cublasSgemm(h, kN, kN, 0, 4, 4, &one, a, 0, a, 4, &one, c, 0));
  STATUS(cublasSgemm(h, kN, kN, 0, 4, 4, &one, a, 1, a, 4, &one, c, 1));
  STATUS(cublasSgemm(h, (cublasOperation_t)'N', kN, 4, 4, 4, &one, a, 4, a, 4, &one, c, 4));
  STATUS(cublasSgemm(h, kN, kN, 4, 4, 4, nullptr, a, 4, a, 4, &one, c, 4));
  STATUS(cublasSgemv(h, kN, 4, 4, &one, a, 4, a, 0, &one, c, 1));
  STATUS(cublasSgemv(h, kT, 5, 4, &one, a, 4, a, 1, &one, c, 1));
  STATUS(cublasSgeam(h, kT, kN, 4, 4, &one, c, 4, &one, a, 4, c, 4));
  STATUS(cublasGemmEx(h, kN, kN, 4, 4, 4, &one, a, CUDA_R_32F, 4, a, CUDA_R_16F, 4, &one, c,
                      CUDA_R_32F, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  STATUS(cublasGemmEx(h, kN, kN, 4, 4, 4, &one, a, CUDA_R_32F, 4, a, CUDA_R_32F, 4, &one, c,
                      CUDA_R_32F, 4, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT));
  STATUS(cublasGetVector(4, 4, a, 0, host, 1));
  STATUS(cublasGetMatrix(4, 2, 4, a, 3, host, 4));
  STATUS(cublasGetVector(0, 4, a, 1, host, 1));
}

inline void blas(bool refusals) {
  cublasHandle_t h;
  cublasCreate(&h);
  if (refusals) {
    blas_refusals(h);
  } else {
    blas_vectors(h);
    blas_matrices(h);
    blas_light();
    Array<float> c(40);
    float host[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    STATUS(cublasSetMatrix(3, 3, sizeof(float), host, 4, c, 5));
    STATUS(cublasSetVector(4, sizeof(float), host, 3, c + 20, 2));
    exact("set", c);
  }
  cublasDestroy(h);
}
