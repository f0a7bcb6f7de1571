/* cuBLAS, written from its public documentation. Matrices are stored column by column. */
#pragma once

#include "cuComplex.h"
#include "library_types.h"

#ifdef __cplusplus
extern "C++" {
#include "cuda_bf16.h"
}
#endif

/* NVIDIA's helper headers test for this. */
#define CUBLAS_API_H_
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VERSION 130000

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR,
  CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR
} cublasStatus_t;

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2 } cublasOperation_t;
typedef enum {
  CUBLAS_FILL_MODE_LOWER,
  CUBLAS_FILL_MODE_UPPER,
  CUBLAS_FILL_MODE_FULL
} cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_ALGO0,
  CUBLAS_GEMM_ALGO1,
  CUBLAS_GEMM_ALGO23 = 23,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0_TENSOR_OP,
  CUBLAS_GEMM_ALGO1_TENSOR_OP,
  CUBLAS_GEMM_ALGO15_TENSOR_OP = 115
} cublasGemmAlgo_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I,
  CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext* cublasHandle_t;

#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSetStream_v2 cublasSetStream
#define cublasSgemm_v2 cublasSgemm
#define cublasDgemm_v2 cublasDgemm
#define cublasSgemv_v2 cublasSgemv
#define cublasDgemv_v2 cublasDgemv
#define cublasSaxpy_v2 cublasSaxpy
#define cublasDaxpy_v2 cublasDaxpy
#define cublasSdot_v2 cublasSdot
#define cublasDdot_v2 cublasDdot
#define cublasCgemm3m cublasCgemm
#define cublasZgemm3m cublasZgemm

__WG_LIBRARY_BEGIN
cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version);
const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t bytes);

/* Copies. `size` is that of an element. */
#define __WG_VECTOR_COPY int n, int size, const void *from, int from_inc, void *to, int to_inc
#define __WG_MATRIX_COPY \
  int rows, int columns, int size, const void *from, int from_ld, void *to, int to_ld
cublasStatus_t cublasSetVector(__WG_VECTOR_COPY);
cublasStatus_t cublasGetVector(__WG_VECTOR_COPY);
cublasStatus_t cublasSetMatrix(__WG_MATRIX_COPY);
cublasStatus_t cublasGetMatrix(__WG_MATRIX_COPY);
cublasStatus_t cublasSetVectorAsync(__WG_VECTOR_COPY, cudaStream_t stream);
cublasStatus_t cublasGetVectorAsync(__WG_VECTOR_COPY, cudaStream_t stream);
cublasStatus_t cublasSetMatrixAsync(__WG_MATRIX_COPY, cudaStream_t stream);
cublasStatus_t cublasGetMatrixAsync(__WG_MATRIX_COPY, cudaStream_t stream);

#define __WG_BLAS(name, parameters, work) \
  cublasStatus_t cublas##name(cublasHandle_t handle, __WG_SPREAD parameters);
#include "warpgrade/blas_list.h"
#undef __WG_BLAS
__WG_LIBRARY_END

#ifdef __cplusplus
/* Before CUDA 11, the type of the arithmetic was given as a cudaDataType. */
extern "C++" {
__WG_HOST cublasComputeType_t __wg_computing_in(cudaDataType type) {
  return type == CUDA_R_16F                         ? CUBLAS_COMPUTE_16F
         : type == CUDA_R_32I                       ? CUBLAS_COMPUTE_32I
         : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
                                                    : CUBLAS_COMPUTE_32F;
}

__WG_HOST cublasStatus_t cublasGemmEx(cublasHandle_t handle, __WG_GEMM(void), const void* A,
                                      cudaDataType ta, int lda, const void* B, cudaDataType tb,
                                      int ldb, const void* beta, void* C, cudaDataType tc, int ldc,
                                      cudaDataType compute, cublasGemmAlgo_t algo) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, ta, lda, B, tb, ldb, beta, C, tc,
                      ldc, __wg_computing_in(compute), algo);
}

__WG_HOST cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, __WG_GEMM(void),
                                             const void* const* A, cudaDataType ta, int lda,
                                             const void* const* B, cudaDataType tb, int ldb,
                                             const void* beta, void* const* C, cudaDataType tc,
                                             int ldc, int batch, cudaDataType compute,
                                             cublasGemmAlgo_t algo) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, A, ta, lda, B, tb, ldb, beta,
                             C, tc, ldc, batch, __wg_computing_in(compute), algo);
}

__WG_HOST cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, __WG_GEMM(void),
                                                    const void* A, cudaDataType ta, int lda,
                                                    long long sa, const void* B, cudaDataType tb,
                                                    int ldb, long long sb, const void* beta,
                                                    void* C, cudaDataType tc, int ldc, long long sc,
                                                    int batch, cudaDataType compute,
                                                    cublasGemmAlgo_t algo) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, ta, lda, sa, B, tb,
                                    ldb, sb, beta, C, tc, ldc, sc, batch,
                                    __wg_computing_in(compute), algo);
}
}
#endif

/* Each of these stops a program only if it is reached. */
#define cublasSgetrfBatched(...) __WG_LACKS(cublasStatus_t, cublasSgetrfBatched)
#define cublasDgetrfBatched(...) __WG_LACKS(cublasStatus_t, cublasDgetrfBatched)
#define cublasSgetriBatched(...) __WG_LACKS(cublasStatus_t, cublasSgetriBatched)
#define cublasDgetriBatched(...) __WG_LACKS(cublasStatus_t, cublasDgetriBatched)
#define cublasSgetrsBatched(...) __WG_LACKS(cublasStatus_t, cublasSgetrsBatched)
#define cublasDgetrsBatched(...) __WG_LACKS(cublasStatus_t, cublasDgetrsBatched)
#define cublasSgeqrfBatched(...) __WG_LACKS(cublasStatus_t, cublasSgeqrfBatched)
#define cublasDgeqrfBatched(...) __WG_LACKS(cublasStatus_t, cublasDgeqrfBatched)
#define cublasSgelsBatched(...) __WG_LACKS(cublasStatus_t, cublasSgelsBatched)
#define cublasDgelsBatched(...) __WG_LACKS(cublasStatus_t, cublasDgelsBatched)
#define cublasSmatinvBatched(...) __WG_LACKS(cublasStatus_t, cublasSmatinvBatched)
#define cublasDmatinvBatched(...) __WG_LACKS(cublasStatus_t, cublasDmatinvBatched)
#define cublasSgbmv(...) __WG_LACKS(cublasStatus_t, cublasSgbmv)
#define cublasDgbmv(...) __WG_LACKS(cublasStatus_t, cublasDgbmv)
#define cublasSrotg(...) __WG_LACKS(cublasStatus_t, cublasSrotg)
#define cublasDrotg(...) __WG_LACKS(cublasStatus_t, cublasDrotg)
