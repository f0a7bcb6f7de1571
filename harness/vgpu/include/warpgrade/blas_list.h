/* __WG_BLAS(name, parameters after the handle, work) for each of cuBLAS's routines. Included once
   to declare them and once to define them. `work` is a call on the library's class Blas, in which
   IN(x, step) names an operand with its increment or leading dimension. */

/* clang-format off */
#define __WG_XY(X, Y) X* x, int incx, Y* y, int incy
#define __WG_GEMV(T) cublasOperation_t trans, int m, int n, const T* alpha
#define __WG_GEMM(T) \
  cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k, const T* alpha
#define __WG_TRIANGLE cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag

#define __WG_DOT(name, T, conjugates) \
  __WG_BLAS(name, (int n, __WG_XY(const T, const T), T* result), \
            dot(n, IN(x, incx), IN(y, incy), IN(result, 1), conjugates))
#define __WG_GER(name, T, conjugates) \
  __WG_BLAS(name, (int m, int n, const T* alpha, __WG_XY(const T, const T), T* A, int lda), \
            ger(m, n, IN(alpha, 1), IN(x, incx), IN(y, incy), IN(A, lda), conjugates))
#define __WG_SCAL(name, T, Scale) \
  __WG_BLAS(name, (int n, const Scale* alpha, T* x, int incx), scal(n, IN(alpha, 1), IN(x, incx)))

/* For symmetric matrices, or for Hermitian ones, where some factors are of the real type R. */
#define __WG_MIRRORED(S, sy, T, R, rest) \
  __WG_BLAS(S##sy##mv, (cublasFillMode_t uplo, int n, const T* alpha, const T* A, int lda, \
                        const T* x, int incx, const T* beta, T* y, int incy), \
            symv({uplo, rest}, n, IN(alpha, 1), IN(A, lda), IN(x, incx), IN(beta, 1), IN(y, incy))) \
  __WG_BLAS(S##sy##r, (cublasFillMode_t uplo, int n, const R* alpha, const T* x, int incx, T* A, \
                       int lda), \
            syr({uplo, rest}, n, IN(alpha, 1), IN(x, incx), IN(A, lda))) \
  __WG_BLAS(S##sy##mm, (cublasSideMode_t side, cublasFillMode_t uplo, int m, int n, \
                        const T* alpha, const T* A, int lda, const T* B, int ldb, const T* beta, \
                        T* C, int ldc), \
            symm(side, {uplo, rest}, m, n, IN(alpha, 1), IN(A, lda), IN(B, ldb), IN(beta, 1), \
                 IN(C, ldc))) \
  __WG_BLAS(S##sy##rk, (cublasFillMode_t uplo, cublasOperation_t trans, int n, int k, \
                        const R* alpha, const T* A, int lda, const R* beta, T* C, int ldc), \
            syrk({uplo, rest}, trans, n, k, IN(alpha, 1), IN(A, lda), IN(beta, 1), IN(C, ldc)))

#define __WG_GEMMS(S, T) \
  __WG_BLAS(S##gemm, (__WG_GEMM(T), const T* A, int lda, const T* B, int ldb, const T* beta, \
                      T* C, int ldc), \
            gemm({transa, transb, m, n, k}, IN(alpha, 1), IN(A, lda), IN(B, ldb), IN(beta, 1), \
                 IN(C, ldc))) \
  __WG_BLAS(S##gemmBatched, (__WG_GEMM(T), const T* const* A, int lda, const T* const* B, int ldb, \
                             const T* beta, T* const* C, int ldc, int batch), \
            gemm({transa, transb, m, n, k, batch}, IN(alpha, 1), IN(A, lda), IN(B, ldb), \
                 IN(beta, 1), IN(C, ldc))) \
  __WG_BLAS(S##gemmStridedBatched, (__WG_GEMM(T), const T* A, int lda, long long sa, const T* B, \
                                    int ldb, long long sb, const T* beta, T* C, int ldc, \
                                    long long sc, int batch), \
            gemm({transa, transb, m, n, k, batch}, IN(alpha, 1), IN(A, lda, sa), IN(B, ldb, sb), \
                 IN(beta, 1), IN(C, ldc, sc)))

/* S and s are the type's letter; Rs goes before a routine whose result has the real type R. */
#define __WG_ROUTINES(S, s, Rs, T, R) \
  __WG_BLAS(I##s##amax, (int n, const T* x, int incx, int* result), \
            measure(Measure::largest, n, IN(x, incx), IN(result, 1))) \
  __WG_BLAS(I##s##amin, (int n, const T* x, int incx, int* result), \
            measure(Measure::smallest, n, IN(x, incx), IN(result, 1))) \
  __WG_BLAS(Rs##asum, (int n, const T* x, int incx, R* result), \
            measure(Measure::magnitudes, n, IN(x, incx), IN(result, 1))) \
  __WG_BLAS(Rs##nrm2, (int n, const T* x, int incx, R* result), \
            measure(Measure::length, n, IN(x, incx), IN(result, 1))) \
  __WG_BLAS(S##axpy, (int n, const T* alpha, __WG_XY(const T, T)), \
            axpy(n, IN(alpha, 1), IN(x, incx), IN(y, incy))) \
  __WG_BLAS(S##copy, (int n, __WG_XY(const T, T)), copy(n, IN(x, incx), IN(y, incy))) \
  __WG_BLAS(S##swap, (int n, __WG_XY(T, T)), swap(n, IN(x, incx), IN(y, incy))) \
  __WG_BLAS(S##rot, (int n, __WG_XY(T, T), const R* cosine, const T* sine), \
            rot(n, IN(x, incx), IN(y, incy), IN(cosine, 1), IN(sine, 1))) \
  __WG_SCAL(S##scal, T, T) \
  __WG_BLAS(S##gemv, (__WG_GEMV(T), const T* A, int lda, const T* x, int incx, const T* beta, \
                      T* y, int incy), \
            gemv(trans, m, n, IN(alpha, 1), IN(A, lda), IN(x, incx), IN(beta, 1), IN(y, incy), 1)) \
  __WG_BLAS(S##gemvBatched, (__WG_GEMV(T), const T* const* A, int lda, const T* const* x, \
                             int incx, const T* beta, T* const* y, int incy, int batch), \
            gemv(trans, m, n, IN(alpha, 1), IN(A, lda), IN(x, incx), IN(beta, 1), IN(y, incy), \
                 batch)) \
  __WG_BLAS(S##gemvStridedBatched, (__WG_GEMV(T), const T* A, int lda, long long sa, const T* x, \
                                    int incx, long long sx, const T* beta, T* y, int incy, \
                                    long long sy, int batch), \
            gemv(trans, m, n, IN(alpha, 1), IN(A, lda, sa), IN(x, incx, sx), IN(beta, 1), \
                 IN(y, incy, sy), batch)) \
  __WG_BLAS(S##trmv, (__WG_TRIANGLE, int n, const T* A, int lda, T* x, int incx), \
            trmv(Operation::product, {uplo, trans, diag}, n, IN(A, lda), IN(x, incx))) \
  __WG_BLAS(S##trsv, (__WG_TRIANGLE, int n, const T* A, int lda, T* x, int incx), \
            trmv(Operation::solve, {uplo, trans, diag}, n, IN(A, lda), IN(x, incx))) \
  __WG_BLAS(S##trmm, (cublasSideMode_t side, __WG_TRIANGLE, int m, int n, const T* alpha, \
                      const T* A, int lda, const T* B, int ldb, T* C, int ldc), \
            trmm(Operation::product, side, {uplo, trans, diag}, m, n, IN(alpha, 1), IN(A, lda), \
                 IN(B, ldb), IN(C, ldc), 1)) \
  __WG_BLAS(S##trsm, (cublasSideMode_t side, __WG_TRIANGLE, int m, int n, const T* alpha, \
                      const T* A, int lda, T* B, int ldb), \
            trmm(Operation::solve, side, {uplo, trans, diag}, m, n, IN(alpha, 1), IN(A, lda), \
                 IN(B, ldb), IN(B, ldb), 1)) \
  __WG_BLAS(S##trsmBatched, (cublasSideMode_t side, __WG_TRIANGLE, int m, int n, const T* alpha, \
                             const T* const* A, int lda, T* const* B, int ldb, int batch), \
            trmm(Operation::solve, side, {uplo, trans, diag}, m, n, IN(alpha, 1), IN(A, lda), \
                 IN(B, ldb), IN(B, ldb), batch)) \
  __WG_BLAS(S##geam, (cublasOperation_t transa, cublasOperation_t transb, int m, int n, \
                      const T* alpha, const T* A, int lda, const T* beta, const T* B, int ldb, \
                      T* C, int ldc), \
            geam({transa, transb, m, n}, IN(alpha, 1), IN(A, lda), IN(beta, 1), IN(B, ldb), \
                 IN(C, ldc))) \
  __WG_BLAS(S##dgmm, (cublasSideMode_t side, int m, int n, const T* A, int lda, const T* x, \
                      int incx, T* C, int ldc), \
            dgmm(side, m, n, IN(A, lda), IN(x, incx), IN(C, ldc))) \
  __WG_MIRRORED(S, sy, T, T, Rest::mirrored) \
  __WG_GEMMS(S, T)

#define __WG_REAL_ROUTINES(S, s, T) \
  __WG_ROUTINES(S, s, S, T, T) __WG_DOT(S##dot, T, false) __WG_GER(S##ger, T, false)
#define __WG_COMPLEX_ROUTINES(S, s, Rs, Sr, T, R) \
  __WG_ROUTINES(S, s, Rs, T, R) __WG_SCAL(Sr##scal, T, R) \
  __WG_DOT(S##dotu, T, false) __WG_DOT(S##dotc, T, true) \
  __WG_GER(S##geru, T, false) __WG_GER(S##gerc, T, true) \
  __WG_MIRRORED(S, he, T, R, Rest::conjugated)

__WG_REAL_ROUTINES(S, s, float)
__WG_REAL_ROUTINES(D, d, double)
__WG_COMPLEX_ROUTINES(C, c, Sc, Cs, cuComplex, float)
__WG_COMPLEX_ROUTINES(Z, z, Dz, Zd, cuDoubleComplex, double)
#ifdef __cplusplus
__WG_GEMMS(H, __half)
#endif

/* In the Ex forms each operand comes with its type: AS(type, x, step). */
__WG_BLAS(AxpyEx, (int n, const void* alpha, cudaDataType ta, const void* x, cudaDataType tx,
                   int incx, void* y, cudaDataType ty, int incy, cudaDataType compute),
          axpy(n, AS(ta, alpha, 1), AS(tx, x, incx), AS(ty, y, incy)))
__WG_BLAS(ScalEx, (int n, const void* alpha, cudaDataType ta, void* x, cudaDataType tx, int incx,
                   cudaDataType compute),
          scal(n, AS(ta, alpha, 1), AS(tx, x, incx)))
__WG_BLAS(DotEx, (int n, const void* x, cudaDataType tx, int incx, const void* y, cudaDataType ty,
                  int incy, void* result, cudaDataType tr, cudaDataType compute),
          dot(n, AS(tx, x, incx), AS(ty, y, incy), AS(tr, result, 1), false))
__WG_BLAS(Nrm2Ex, (int n, const void* x, cudaDataType tx, int incx, void* result, cudaDataType tr,
                   cudaDataType compute),
          measure(Measure::length, n, AS(tx, x, incx), AS(tr, result, 1)))
__WG_BLAS(SgemmEx, (__WG_GEMM(float), const void* A, cudaDataType ta, int lda, const void* B,
                    cudaDataType tb, int ldb, const float* beta, void* C, cudaDataType tc, int ldc),
          gemm_ex({transa, transb, m, n, k}, CUBLAS_COMPUTE_32F, alpha, AS(ta, A, lda),
                  AS(tb, B, ldb), beta, AS(tc, C, ldc)))
__WG_BLAS(GemmEx, (__WG_GEMM(void), const void* A, cudaDataType ta, int lda, const void* B,
                   cudaDataType tb, int ldb, const void* beta, void* C, cudaDataType tc, int ldc,
                   cublasComputeType_t compute, cublasGemmAlgo_t algo),
          gemm_ex({transa, transb, m, n, k}, compute, alpha, AS(ta, A, lda), AS(tb, B, ldb), beta,
                  AS(tc, C, ldc)))
__WG_BLAS(GemmBatchedEx, (__WG_GEMM(void), const void* const* A, cudaDataType ta, int lda,
                          const void* const* B, cudaDataType tb, int ldb, const void* beta,
                          void* const* C, cudaDataType tc, int ldc, int batch,
                          cublasComputeType_t compute, cublasGemmAlgo_t algo),
          gemm_ex({transa, transb, m, n, k, batch}, compute, alpha, AS(ta, A, lda), AS(tb, B, ldb),
                  beta, AS(tc, C, ldc)))
__WG_BLAS(GemmStridedBatchedEx, (__WG_GEMM(void), const void* A, cudaDataType ta, int lda,
                                 long long sa, const void* B, cudaDataType tb, int ldb,
                                 long long sb, const void* beta, void* C, cudaDataType tc, int ldc,
                                 long long sc, int batch, cublasComputeType_t compute,
                                 cublasGemmAlgo_t algo),
          gemm_ex({transa, transb, m, n, k, batch}, compute, alpha, AS(ta, A, lda, sa),
                  AS(tb, B, ldb, sb), beta, AS(tc, C, ldc, sc)))
/* clang-format on */
