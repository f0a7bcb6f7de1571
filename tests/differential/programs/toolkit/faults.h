// Each mistake is on a line whose comment gives its name. ../../mistakes_test.cpp has its finding.
#pragma once

#include "blas.h"
#include "fourier_and_sparse.h"
#include "graphs.h"
#include "tensor_cores.h"
#include "textures.h"

__global__ void misuse_fragments(const half* in, float* out, bool fills, int stride) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;  // unfilled
  if (fills) wmma::fill_fragment(sums, 0);
  wmma::load_matrix_sync(a, in, stride);  // stride
  wmma::load_matrix_sync(b, in, 16);
  wmma::mma_sync(sums, a, b, sums);
  wmma::store_matrix_sync(out, sums, 16, wmma::mem_row_major);
}

__global__ void load_tile(const half* in, int first, int per_lane, int stride) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  const half* tile = in + first + per_lane * threadIdx.x;
  wmma::load_matrix_sync(a, tile, stride);  // twenty, start, apart, few
}

__global__ void write_past_row(cudaSurfaceObject_t surface) {
  surf2Dwrite(1.0f, surface, 4 * threadIdx.x, 0);  // surface
}

inline void make_library_mistake(const std::string& name) {
  Array<float> a(64), b(64), c(64);
  const float one = 1;
  float host[64] = {}, *fresh, *managed;
  cudaMalloc(&fresh, sizeof host);
  cudaMallocManaged(&managed, sizeof host);
  cublasHandle_t h;
  cublasCreate(&h);
  cufftHandle plan;
  cufftPlan1d(&plan, 64, CUFFT_R2C, 1);
  if (name == "ld") cublasSgemm(h, kN, kN, 8, 8, 8, &one, a, 9, b, 8, &one, c, 8);  // ld
  if (name == "beta") cublasSgemv(h, kN, 8, 8, &one, a, 8, b, 1, &one, fresh, 1);   // beta
  if (name == "host") cublasSaxpy(h, 64, &one, host, 1, c, 1);                      // host
  if (name == "alpha") cublasSscal(h, 64, a, c, 1);                                 // alpha
  if (name == "spectrum") cufftExecR2C(plan, a, c.as<cufftComplex>());              // spectrum
  if (name == "lacking") cublasSgetrfBatched(h, 8, 0, 8, 0, 0, 1);                  // lacking
  cublasScopy(h, 64, a, 1, managed, 1);
  if (name == "early") printf("%g\n", managed[3]);  // early
  if (name == "beta")
    exact(name, std::vector<float>(1, (cudaMemcpy(host, fresh, 4, cudaMemcpyDefault), host[0])));
  cufftDestroy(plan);
  cublasDestroy(h);
  cudaFree(managed);
  cudaFree(fresh);
}

inline void make_mistake(const std::string& name) {
  make_library_mistake(name);
  Array<half> halves(256), wide(1024);
  Array<float> in(320), out(256);
  misuse_fragments<<<1, 32>>>(halves, out, name != "unfilled", name == "stride" ? 32 : 16);
  exact("product", out);
  load_tile<<<1, name == "few" ? 16 : 32>>>(wide, name == "start" ? 4 : 16,
                                            name == "apart" ? 16 : 0, name == "twenty" ? 20 : 24);
  copy_ahead<<<1, 64>>>(in, out, name == "pending" ? 1 : name == "others" ? 2 : 0);

  const cudaResourceDesc array = filled_array<float>(cudaCreateChannelDesc<float>(), {8, 2, 0});
  cudaSurfaceObject_t surface;
  cudaCreateSurfaceObject(&surface, &array);
  write_past_row<<<1, name == "surface" ? 9 : 8>>>(surface);
  cudaDestroySurfaceObject(surface);
  cudaFreeArray(array.res.array.array);

  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaGraphNode_t fill, copy;
  const cudaMemsetParams zeros = {in.at, 0, 0, 4, 8, 1};
  const size_t edges = name == "edge" ? 0 : 1;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &zeros);
  cudaGraphAddMemcpyNode1D(&copy, graph, &fill, edges, out, in, 32, cudaMemcpyDefault);  // edge
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, 0);
  cudaDeviceSynchronize();
}
