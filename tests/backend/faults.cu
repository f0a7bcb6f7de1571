// One fault for each word given as the argument. logs/ holds what compute-sanitizer said of them.

#include <cstring>

__device__ __noinline__ int fetch(const int* values, int i) { return values[i]; }

__global__ void past_the_end(int* values) { values[0] = fetch(values, threadIdx.x + 1); }

__global__ void past_shared(int* values) {
  extern __shared__ int tile[];
  tile[threadIdx.x * 4096] = 1;
  values[threadIdx.x] = tile[0];
}

__global__ void misaligned(int* values) { *(int*)((char*)values + 1) = 1; }

__global__ void race(int* values) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  values[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void last_warp(int* values) {
  __shared__ volatile int sums[64];
  sums[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  if (threadIdx.x >= 32) return;
  for (int step = 32; step > 0; step /= 2) sums[threadIdx.x] += sums[threadIdx.x + step];
  if (threadIdx.x == 0) values[0] = sums[0];
}

__global__ void same_value(int* values) {
  __shared__ int flag;
  flag = 1;
  if (threadIdx.x >= 40) return;
  __syncthreads();
  values[threadIdx.x] = ((volatile int*)&flag)[0];
}

__global__ void unset(int* values) { atomicAdd(&values[threadIdx.x], 1); }

__global__ void bad_mask(int* values) {
  if (threadIdx.x <= 16) __syncwarp(0xffff);
  values[threadIdx.x] = 1;
}

int main(int, char** argv) {
  const auto is = [&](const char* word) { return std::strcmp(argv[1], word) == 0; };
  int host[64];
  int* values;
  cudaMalloc(&values, sizeof host);
  if (!is("unset")) cudaMemset(values, 0, sizeof host);
  if (is("past-the-end")) past_the_end<<<1, 64>>>(values);
  if (is("past-shared")) past_shared<<<1, 2, 8>>>(values);
  if (is("misaligned")) misaligned<<<1, 1>>>(values);
  if (is("race")) race<<<1, 64>>>(values);
  if (is("harmless")) last_warp<<<1, 64>>>(values);
  if (is("harmless")) same_value<<<1, 64>>>(values);
  if (is("unset")) unset<<<1, 32>>>(values);
  if (is("bad-mask")) bad_mask<<<1, 32>>>(values);
  if (is("bad-calls")) race<<<1, 4096>>>(values);
  if (is("bad-calls")) cudaMemset(values, 0, 1 << 30);
  cudaGetLastError();
  cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
  if (!is("bad-calls")) cudaFree(values);
}
