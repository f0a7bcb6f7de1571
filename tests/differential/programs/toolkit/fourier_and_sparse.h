#pragma once

#include <cufftXt.h>
#include <cusparse.h>

#include <cassert>

#include "show.h"

inline void fourier(bool refusals) {
  cufftHandle plan;
  Array<float> in(400), out(400);
  const auto z = [](const Array<float>& array) { return array.as<cufftComplex>(); };
  if (refusals) {
    STATUS(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
    STATUS(cufftPlan1d(&plan, 8, CUFFT_C2C, 0));
    STATUS(cufftPlan1d(&plan, 8, (cufftType)1, 1));
    STATUS(cufftExecC2C(12345, z(in), z(out), CUFFT_FORWARD));
    cufftPlan1d(&plan, 8, CUFFT_C2C, 1);
    STATUS(cufftExecC2C(plan, z(in), z(out), 0));
    cufftDestroy(plan);
    STATUS(cufftDestroy(plan));
    return;
  }
  const auto show = [&](const char* name, const Array<float>& result) {
    close(name, result, 2e-2);
    cufftDestroy(plan);
  };
  cufftPlan1d(&plan, 61, CUFFT_C2C, 3);
  cufftExecC2C(plan, z(in), z(out), CUFFT_FORWARD);
  show("c2c-1d", out);
  cufftPlan3d(&plan, 4, 5, 9, CUFFT_C2C);
  cufftExecC2C(plan, z(in), z(out), CUFFT_INVERSE);
  show("c2c-3d", out);
  cufftPlan2d(&plan, 12, 30, CUFFT_R2C);
  cufftExecR2C(plan, in, z(out));
  show("r2c-2d", out);
  long long sides[] = {12, 30};
  size_t work;
  const Array<float> again(out.values());
  cudaMemset(again, 0, 12 * 16 * sizeof(cufftComplex));
  cufftCreate(&plan);
  cufftXtMakePlanMany(plan, 2, sides, nullptr, 1, 1, CUDA_R_32F, nullptr, 1, 1, CUDA_C_32F, 1, &work,
                      CUDA_C_32F);
  cufftXtExec(plan, in, again, CUFFT_FORWARD);
  cufftDestroy(plan);
  assert(again.values() == out.values());
  cufftPlan2d(&plan, 12, 30, CUFFT_C2R);
  cufftExecC2R(plan, z(out), in);
  show("c2r-2d", in);
  Array<float> padded(400), spread(400), gathered(400);
  cufftPlan1d(&plan, 37, CUFFT_R2C, 10);
  cufftExecR2C(plan, padded, z(padded));
  show("r2c-in-place", padded);
  int size[] = {4, 6}, inner[] = {5, 7}, outer[] = {4, 8};
  cufftPlanMany(&plan, 2, size, inner, 2, 71, outer, 1, 40, CUFFT_C2C, 2);
  cufftExecC2C(plan, z(spread), z(gathered), CUFFT_FORWARD);
  show("many", gathered);
  Array<double> wide(24), spectrum(26);
  cufftPlan1d(&plan, 24, CUFFT_D2Z, 1);
  cufftExecD2Z(plan, wide, spectrum.as<cufftDoubleComplex>());
  close("d2z", spectrum, 1e-12);
  cufftDestroy(plan);
}

inline void sparse(bool refusals) {
  cusparseHandle_t h;
  cusparseCreate(&h);
  Array<int> offsets({0, 3, 3, 5, 8}), columns({0, 2, 4, 1, 2, 0, 3, 4});
  Array<int> rows_from_1({1, 1, 1, 3, 3, 4, 4, 4}), columns_from_1({1, 3, 5, 2, 3, 1, 4, 5});
  Array<float> values(8), five(5), four(4), b(30), c(30), workspace(1 << 14);
  cusparseSpMatDescr_t csr, coo, csc;
  cusparseDnVecDescr_t x, y;
  cusparseDnMatDescr_t dense, result;
  const auto i32 = CUSPARSE_INDEX_32I;
  const auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE, turned = CUSPARSE_OPERATION_TRANSPOSE;
  const float two = 2, three = 3;
  cusparseCreateCsr(&csr, 4, 5, 8, offsets, columns, values, i32, i32, CUSPARSE_INDEX_BASE_ZERO,
                    CUDA_R_32F);
  cusparseCreateCsc(&csc, 5, 4, 8, offsets, columns, values, i32, i32, CUSPARSE_INDEX_BASE_ZERO,
                    CUDA_R_32F);
  cusparseCreateCoo(&coo, 4, 5, 8, rows_from_1, columns_from_1, values, i32,
                    CUSPARSE_INDEX_BASE_ONE, CUDA_R_32F);
  cusparseCreateDnVec(&x, 5, five, CUDA_R_32F);
  cusparseCreateDnVec(&y, 4, four, CUDA_R_32F);
  cusparseCreateDnMat(&dense, 5, 3, 4, b, CUDA_R_32F, CUSPARSE_ORDER_ROW);
  cusparseCreateDnMat(&result, 4, 3, 6, c, CUDA_R_32F, CUSPARSE_ORDER_COL);
  const auto spmv = [&](auto op, auto matrix, auto from, auto to) {
    return cusparseSpMV(h, op, &two, matrix, from, &three, to, CUDA_R_32F,
                        CUSPARSE_SPMV_ALG_DEFAULT, workspace);
  };
  const auto spmm = [&](auto op) {
    return cusparseSpMM(h, plain, op, &two, csr, dense, &three, result, CUDA_R_32F,
                        CUSPARSE_SPMM_ALG_DEFAULT, workspace);
  };
  if (refusals) {
    cusparseDnMatDescr_t other;
    STATUS(spmv(plain, csr, y, x));
    STATUS(spmm(turned));
    STATUS(cusparseCreateDnMat(&other, 5, 3, 4, b, CUDA_R_32F, CUSPARSE_ORDER_COL));
    STATUS(cusparseSpMV(nullptr, plain, &two, csr, x, &two, y, CUDA_R_32F,
                        CUSPARSE_SPMV_ALG_DEFAULT, 0));
  } else {
    STATUS(spmv(plain, csr, x, y));
    STATUS(spmv(turned, coo, y, x));
    STATUS(spmv(plain, csc, y, x));
    STATUS(spmm(plain));
    exact("spmv", five);
    exact("spmm", c);
  }
  for (const auto matrix : {csr, coo, csc}) cusparseDestroySpMat(matrix);
  for (const auto vector : {x, y}) cusparseDestroyDnVec(vector);
  for (const auto matrix : {dense, result}) cusparseDestroyDnMat(matrix);
  cusparseDestroy(h);
}
