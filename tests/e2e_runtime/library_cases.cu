// Misuse of libraries and tensor cores, as support/fault_cases.h reads it. Each twin does what the hint says.
// clang-format off

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusparse.h>
#include <mma.h>

#include "case_table.cuh"

using Tile = nvcuda::wmma::fragment<nvcuda::wmma::matrix_a, 16, 16, 16, half, nvcuda::wmma::row_major>;

constexpr int kCount = 1024;
const float one = 1, zero = 0;
float host[kCount];
float *a, *b, *c;  // zeros
cublasHandle_t blas;

CASE(row_major_product) {
  // error api-error: the leading dimension of A is 2 => ask it for B A
  faulty ? cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 4, 3, 2, &one, a, 2, b, 3, &zero, c, 3) : cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 3, 4, 2, &one, b, 3, a, 2, &zero, c, 3);
}

CASE(size_and_increment_swapped) {
  // error api-error: cublasSetVector => Check the order of the arguments
  faulty ? cublasSetVector(1, 4, host, 0, a, 1) : cublasSetVector(0, 4, host, 1, a, 1);
}

CASE(matrix_sent_by_rows) {
  // error api-error: less than the number of rows => column by column
  cublasSetMatrix(4, 2, sizeof(float), host, faulty ? 2 : 4, a, 4);
}

CASE(product_of_two_types) {
  // error api-error: this mixture of types => A and B must have one type
  cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, faulty ? CUDA_R_16F : CUDA_R_32F, 2, b, CUDA_R_32F, 2, &zero, c, CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

CASE(layout_after_the_transpose) {
  cublasLtHandle_t handle;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t first, second, result;
  const cublasOperation_t transposed = CUBLAS_OP_T;
  cublasLtCreate(&handle);
  cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSA, &transposed, sizeof transposed);
  cublasLtMatrixLayoutCreate(&first, CUDA_R_32F, faulty ? 4 : 2, faulty ? 2 : 4, 4);
  cublasLtMatrixLayoutCreate(&second, CUDA_R_32F, 2, 4, 4);
  cublasLtMatrixLayoutCreate(&result, CUDA_R_32F, 4, 4, 4);
  // error api-error: do not fit together => as it is stored, before any transpose
  cublasLtMatmul(handle, product, &one, a, first, b, second, &zero, c, result, c, result, nullptr, nullptr, 0, 0);
}

CASE(scalar_on_the_device) {
  if (!faulty) cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
  // error device-pointer-on-host: is a pointer to device memory => set the handle's pointer mode
  cublasSscal(blas, 4, b, a, 1);
}

CASE(scalar_of_a_narrower_type) {
  const double wide = 1;
  // error out-of-bounds: the 8 bytes that it needs => the one that the call computes in
  cublasDscal(blas, 4, faulty ? (const double*)&one : &wide, (double*)a, 1);
}

CASE(offset_in_bytes) {
  // error misaligned: not a multiple of 4 => Count offsets in elements
  cublasSscal(blas, 4, &one, faulty ? (float*)((char*)a + 2) : a + 2, 1);
}

CASE(transform_of_no_size) {
  cufftHandle plan;
  // error api-error: cufftPlan1d => against cuFFT's documentation
  cufftPlan1d(&plan, faulty ? 0 : 8, CUFFT_C2C, 1);
}

CASE(seed_for_a_generator_type) {
  curandGenerator_t generator;
  // error api-error: there is no such generator => CURAND_RNG_PSEUDO_DEFAULT
  curandCreateGenerator(&generator, faulty ? curandRngType_t(42) : CURAND_RNG_PSEUDO_DEFAULT);
}

CASE(poisson_of_zero) {
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  // error api-error: lambda is out of range => above 0
  curandGeneratePoisson(generator, (unsigned*)a, 4, faulty ? 0 : 2);
}

// A diagonal matrix of two rows, times a vector.
#define SPARSE_PRODUCT(last_offset, length) \
  const int indices[] = {0, 1, last_offset, 0, 1}; \
  cusparseHandle_t handle; cusparseSpMatDescr_t matrix; cusparseDnVecDescr_t x, y; \
  cudaMemcpy(a, indices, sizeof indices, cudaMemcpyHostToDevice); \
  cusparseCreate(&handle); \
  cusparseCreateCsr(&matrix, 2, 2, 2, a, a + 3, b, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F); \
  cusparseCreateDnVec(&x, length, b, CUDA_R_32F); cusparseCreateDnVec(&y, 2, c, CUDA_R_32F); \
  cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, x, &zero, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, c + 8)

CASE(vector_of_another_length) {
  // error api-error: cusparseSpMV => Check the sizes in the descriptors
  SPARSE_PRODUCT(2, faulty ? 3 : 2);
}

CASE(last_offset_left_at_zero) {
  // error out-of-bounds: whose offsets 1 and 2 are 1 and 0 => the last is the number of values
  SPARSE_PRODUCT(faulty ? 0 : 2, 2);
}

// error divergent-barrier: only 16 of the warp's 32 lanes => Launch whole warps
__global__ void load_first(const half* in) { Tile tile; nvcuda::wmma::load_matrix_sync(tile, in, 16); }
CASE(half_a_warp) { load_first<<<1, faulty ? 16 : 32>>>((half*)a); }

// error undefined-value: different addresses => from the warp's number
__global__ void load_own(const half* in, int group) { Tile tile; nvcuda::wmma::load_matrix_sync(tile, in + threadIdx.x / group * 16, 16); }
CASE(a_tile_for_each_thread) { load_own<<<1, 64>>>((half*)a, faulty ? 1 : 32); }

// error undefined-value: is a local array => Keep the tile in shared or global memory
__global__ void load_local(const half* in, bool faulty) { __align__(32) half own[256] = {}; Tile tile; nvcuda::wmma::load_matrix_sync(tile, faulty ? own : in, 16); }
CASE(tile_in_a_local_array) { load_local<<<1, 32>>>((half*)a, faulty); }

// error misaligned: leading dimension is 20 => Pad the matrix's rows
__global__ void load_rows(const half* in, int width) { Tile tile; nvcuda::wmma::load_matrix_sync(tile, in, width); }
CASE(rows_of_twenty) { load_rows<<<1, 32>>>((half*)a, faulty ? 20 : 24); }

// error misaligned: starts 8 bytes past => a whole number of tiles
__global__ void load_from(const half* in) { Tile tile; nvcuda::wmma::load_matrix_sync(tile, in, 32); }
CASE(tile_that_starts_anywhere) { load_from<<<1, 32>>>((half*)a + (faulty ? 4 : 16)); }

int main(int, char** argv) {
  for (float** each : {&a, &b, &c}) cudaMalloc(each, sizeof host), cudaMemset(*each, 0, sizeof host);
  cublasCreate(&blas);
  cases.at(argv[1])(argv[2] == std::string("faulty"));
  cudaDeviceReset();
}
