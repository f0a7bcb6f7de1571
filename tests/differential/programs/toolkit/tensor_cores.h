#pragma once

#include <cooperative_groups/memcpy_async.h>
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include "show.h"

namespace wmma = nvcuda::wmma;

template <int M, int N, int K, class Kind, class LayoutA, class LayoutB, class T, class Sum>
__global__ void multiply(const T* a, const T* b, Sum* c, wmma::layout_t from, wmma::layout_t to) {
  wmma::fragment<wmma::matrix_a, M, N, K, Kind, LayoutA> left;
  wmma::fragment<wmma::matrix_b, M, N, K, Kind, LayoutB> right;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> sums;
  wmma::load_matrix_sync(left, a, 48);
  wmma::load_matrix_sync(right, b, 32);
  wmma::load_matrix_sync(sums, c, 32, from);
  wmma::mma_sync(sums, left, right, sums);
  for (int i = 0; i < sums.num_elements; ++i) sums.x[i] = sums.x[i] + sums.x[i];
  wmma::store_matrix_sync(c + 1024, sums, 32, to);
}

template <int M, int N, int K, class Kind, class LayoutA, class LayoutB, class T, class Sum>
void show_product(const char* name, wmma::layout_t from, wmma::layout_t to) {
  Array<T> a(48 * 32), b(32 * 32);
  Array<Sum> c(2048);
  multiply<M, N, K, Kind, LayoutA, LayoutB><<<1, 32>>>(a.at, b.at, c.at, from, to);
  exact(name, c);
}

/// The instructions themselves, as advanced courses write them.
__global__ void multiply_in_ptx(const __half* in, float* out) {
  __shared__ __align__(16) __half tile[32][16];
  const auto shared = [](const void* at) { return (unsigned)__cvta_generic_to_shared(at); };
  const int t = threadIdx.x;
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared(tile[t])),
               "l"(in + 16 * t));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;" ::"r"(shared(tile[t] + 8)),
               "l"(in + 16 * t + 8), "r"(t % 9 * 2));
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncwarp();
  unsigned a[4], b[2];
  float c[4] = {1, 2, 3, 4};
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
               : "r"(shared(&tile[t % 16][t / 16 * 8])));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
               : "=r"(b[0]), "=r"(b[1])
               : "r"(shared(tile[16 + t % 16])));
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  for (int i = 0; i < 4; ++i) out[4 * t + i] = c[i];
}

/// Two tiles take turns. `fault` leaves out one of the steps that make that right.
__global__ void copy_ahead(const float* in, float* out, int fault) {
  __shared__ float tiles[2][64];
  const int t = threadIdx.x;
  float sum = 0;
  __pipeline_memcpy_async(&tiles[0][t], in + t, 4);
  __pipeline_commit();
  for (int step = 0; step < 4; ++step) {
    __pipeline_memcpy_async(&tiles[(step + 1) % 2][t], in + (step + 1) * 64 + t, 4);
    __pipeline_commit();
    if (fault == 2) __syncthreads();
    __pipeline_wait_prior(fault == 1 ? 2 : 1);
    if (fault != 2) __syncthreads();
    sum = 2 * sum + tiles[step % 2][63 - t];  // pending, others
    __syncthreads();
  }
  __pipeline_wait_prior(0);
  __syncthreads();
  const auto block = cooperative_groups::this_thread_block();
  cooperative_groups::memcpy_async(block, tiles[0], in + 3, sizeof tiles);
  cooperative_groups::wait(block);
  out[t] = sum + tiles[1][63 - t];
}

inline void tensor_cores() {
  using wmma::col_major;
  using wmma::row_major;
  const wmma::layout_t rows = wmma::mem_row_major, columns = wmma::mem_col_major;
  show_product<16, 16, 16, half, row_major, col_major, half, float>("wmma", rows, rows);
  show_product<16, 16, 16, half, col_major, row_major, half, half>("wmma-half", rows, columns);
  show_product<32, 8, 16, nv_bfloat16, row_major, row_major, nv_bfloat16, float>("wmma-tall",
                                                                                 columns, rows);
  show_product<8, 32, 16, signed char, row_major, col_major, signed char, int>("wmma-wide", rows,
                                                                               columns);
  show_product<16, 16, 8, wmma::precision::tf32, col_major, col_major, float, float>("wmma-tf32",
                                                                                     rows, rows);
  show_product<8, 8, 4, double, row_major, col_major, double, double>("wmma-double", columns, rows);
  Array<__half> halves(512);
  Array<float> in(320), out(128);
  multiply_in_ptx<<<1, 32>>>(halves, out);
  exact("mma", out);
  copy_ahead<<<1, 64>>>(in, out, 0);
  exact("pipeline", out);
}
