// Thrust, CUB and libcu++. With an argument, it makes the mistake of that name, on the line that
// has the name as its comment.

#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cassert>
#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "toolkit/show.h"

struct Lookup {
  const int* table;
  __device__ int operator()(int index) const {
    return table[index];  // functor
  }
};

__global__ void sum_twice(const int* in, int* total, bool forgets) {
  using Reduce = cub::BlockReduce<int, 128>;
  __shared__ Reduce::TempStorage storage;
  int sum = 0;
  for (int round = 0; round < 2; ++round) {
    sum += Reduce(storage).Sum(in[round * 128 + threadIdx.x]);  // storage
    if (!forgets) __syncthreads();
  }
  if (threadIdx.x == 0) cuda::atomic_ref<int, cuda::thread_scope_device>(*total) += sum;
}

/// Any order will do, and none is a race.
__global__ void store_and_load(int* cells) {
  cuda::atomic_ref<int, cuda::thread_scope_device> cell(cells[0]);
  cell.store(threadIdx.x, cuda::memory_order_relaxed);
  cells[1 + threadIdx.x] = cell.load(cuda::memory_order_relaxed) + cell.fetch_add(1);
}

__global__ void copy_in(const int* in, int* out, bool forgets, int absent) {
  __shared__ int tile[64], other[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  const auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, block.size() + absent);
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int round = 0; round < 3; ++round) {
    cuda::memcpy_async(block, tile, in + 64 * round, sizeof tile, barrier);
    pipeline.producer_acquire();
    cuda::memcpy_async(block, other, in + round, sizeof other, pipeline);
    pipeline.producer_commit();
    if (!forgets) barrier.arrive_and_wait();  // absent
    sum += tile[forgets ? threadIdx.x : 63 - threadIdx.x];  // wait
    pipeline.consumer_wait();
    sum += other[63 - threadIdx.x];
    pipeline.consumer_release();
    barrier.arrive_and_wait();
  }
  out[threadIdx.x] = sum;
}

int main(int argc, char** argv) {
  const std::string mistake = argc > 1 ? argv[1] : "";
  const int count = 9001;
  Array<int> table(100), keys(count, 0, 100), values(count), total(64);
  const thrust::device_ptr<int> key(keys.at), value(values.at);
  thrust::device_vector<int> found(count);
  thrust::transform(key, key + count, found.begin(), Lookup{table + (mistake == "functor")});
  const int scanned = count + (mistake == "range");
  thrust::inclusive_scan(found.data(), found.data() + scanned, value);  // range
  exact("scan", values);
  int* unset;
  cudaMalloc(&unset, 100 * sizeof(int));
  const thrust::device_ptr<int> summed(mistake == "unset" ? unset : table.at);
  STATUS(thrust::reduce(summed, summed + 100));  // unset
  cudaFree(unset);
  thrust::stable_sort_by_key(key, key + count, value);
  exact("sort", values);
  sum_twice<<<2, 128>>>(values, total, mistake == "storage");
  exact("block", total);
  copy_in<<<1, 64>>>(keys + 4096, total, mistake == "wait", mistake == "absent");
  exact("copies", total);
  store_and_load<<<1, 63>>>(total);
  // So few keys take another of CUB's kernels.
  thrust::stable_sort_by_key(value, value + 100, key);
  const std::vector<int> few(value, value + 100);
  assert(std::is_sorted(few.begin(), few.end()));
  // On this path Thrust reads a temporary after its end.
  const auto negated = thrust::make_transform_iterator(value, thrust::negate<int>());
  std::vector<int> fetched(100);
  thrust::copy(negated, negated + 100, fetched.begin());
  assert(fetched.back() == -few.back() && few.back() != 0);
}
