#pragma once

// cuBLAS's routines, each for every type of element. Each checks its arguments as the library does.

#include <cublas_v2.h>

#include "vgpu/libraries/api/library_call.h"

namespace warpgrade::vgpu::host {

struct BlasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
};

[[noreturn]] void reject_blas_value(std::string reason, std::string hint = "");
/// Rejects a mixture of types that cuBLAS has no product for. Returns that of alpha and beta.
libraries::Element scale_type_for(cublasComputeType_t compute, libraries::Element a,
                                  libraries::Element b, libraries::Element c);
libraries::View with_operation(libraries::View view, cublasOperation_t operation);

class Blas {
 public:
  using In = const Operand&;

  struct Shape {
    cublasOperation_t transa;
    cublasOperation_t transb;
    int m;
    int n;
    int k = 0;
    int batch = 1;
  };
  struct Mirror {
    cublasFillMode_t uplo;
    libraries::Rest rest;
  };
  struct Triangle {
    cublasFillMode_t uplo;
    cublasOperation_t trans;
    cublasDiagType_t diag;
  };

  Blas(Call& call, const BlasContext& context) : call_(call), context_(context) {}

  void measure(libraries::Measure what, int n, In x, In result);
  void dot(int n, In x, In y, In result, bool conjugates);
  void axpy(int n, In alpha, In x, In y);
  void scal(int n, In alpha, In x);
  void copy(int n, In x, In y);
  void swap(int n, In x, In y);
  void rot(int n, In x, In y, In cosine, In sine);

  void gemv(cublasOperation_t trans, int m, int n, In alpha, In a, In x, In beta, In y, int batch);
  void ger(int m, int n, In alpha, In x, In y, In a, bool conjugates);
  void symv(Mirror mirror, int n, In alpha, In a, In x, In beta, In y);
  void syr(Mirror mirror, int n, In alpha, In x, In a);
  /// These two multiply or solve.
  void trmv(libraries::Operation operation, Triangle triangle, int n, In a, In x);
  void trmm(libraries::Operation operation, cublasSideMode_t side, Triangle triangle, int m, int n,
            In alpha, In a, In b, In c, int batch);

  void gemm(Shape shape, In alpha, In a, In b, In beta, In c);
  void gemm_ex(Shape shape, cublasComputeType_t compute, const void* alpha, In a, In b,
               const void* beta, In c);
  void symm(cublasSideMode_t side, Mirror mirror, int m, int n, In alpha, In a, In b, In beta,
            In c);
  void syrk(Mirror mirror, cublasOperation_t trans, int n, int k, In alpha, In a, In beta, In c);
  void geam(Shape shape, In alpha, In a, In beta, In b, In c);
  void dgmm(cublasSideMode_t side, int m, int n, In a, In x, In c);

 private:
  libraries::Factor factor(In scalar) const;
  /// Does nothing if `d` is empty.
  void run(const libraries::Request& request);
  void run_for_result(libraries::Request request, In result);
  /// c = alpha a b + beta c
  void multiply(libraries::Factor alpha, libraries::View a, libraries::View b,
                libraries::Factor beta, libraries::View c, int batch = 1);

  Call& call_;
  const BlasContext& context_;
};

}  // namespace warpgrade::vgpu::host
