// What a GPU does where CUDA's documentation leaves doubt. `rulings NAME NUMBER` tries one case,
// and prints a line that starts with "works" or "fails". No case can hang.

#include <mma.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

using namespace nvcuda;

constexpr int kTrials = 100;
constexpr long long kLongWait = 20'000'000;  // clock cycles

int* results;

/// Waits for the kernel, whose first result says whether it worked.
void report() {
  cudaError_t error = cudaGetLastError();
  int values[2] = {};
  if (error == cudaSuccess) error = cudaMemcpy(values, results, sizeof values, cudaMemcpyDefault);
  if (error != cudaSuccess) return (void)printf("fails with %s\n", cudaGetErrorName(error));
  printf("%s, giving %d\n", values[0] != 0 ? "works" : "fails", values[1]);
}

void report_misses(int misses) {
  printf("%s, missing %d of %d\n", misses == 0 ? "works" : "fails", misses, kTrials);
}

__global__ void fill_heap(int* out, int kibibytes, int piece) {
  int got = 0;
  for (char* block; got < kibibytes && (block = (char*)malloc(piece << 10)); got += piece)
    *(volatile char*)block = 1;
  out[0] = got >= kibibytes, out[1] = got;
}

__device__ __noinline__ int descend(int depth) {
  volatile int kept[16];
  for (int i = 0; i < 16; ++i) kept[i] = 1;
  return depth == 1 ? 1 : descend(depth - 1) + kept[depth % 16];
}

__global__ void recurse(int* out, int depth) {
  out[1] = descend(depth);
  out[0] = out[1] == depth;
}

template <int Count>
__global__ void keep_values(int* out, const float* in, int rounds) {
  float kept[Count], sum = 0;
#pragma unroll
  for (int i = 0; i < Count; ++i) kept[i] = in[threadIdx.x + i];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < Count; ++i) kept[i] = kept[i] * kept[(i + 1) % Count] + 1;
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < Count; ++i) sum += kept[i];
  if (sum > 0) atomicExch(out, 1);
}

/// Sixteen lanes shuffle under a full mask. The others have returned, or the block lacks them.
__global__ void shuffle_without_rest(int* out, int source) {
  if (threadIdx.x >= 16) return;
  const int got = __shfl_sync(~0u, threadIdx.x + 100, source);
  if (threadIdx.x == 0) out[0] = got == source + 100, out[1] = got;
}

/// Likewise, but the others are busy for long. It works if the shuffle does not wait for them.
__global__ void shuffle_beside_rest(int* out) {
  const long long start = clock64();
  if (threadIdx.x < 16) {
    const int got = __shfl_sync(~0u, threadIdx.x + 100, 3);
    if (threadIdx.x == 0) out[1] = got, out[0] = clock64() - start + got < kLongWait / 2;
  } else {
    while (clock64() - start < kLongWait) __nanosleep(1000);
    out[threadIdx.x] = 0;
  }
}

__global__ void count_stale(int* out, const int* last, int expected) { *out += *last != expected; }

void copy_then_launch(int kibibytes, unsigned flags) {
  const size_t count = size_t(kibibytes) * 256;
  int *data, misses;
  cudaStream_t stream;
  cudaMalloc(&data, count * sizeof(int));
  cudaStreamCreateWithFlags(&stream, flags);
  std::vector<int> pageable(count);
  for (int trial = 1; trial <= kTrials; ++trial) {
    pageable.back() = trial;
    cudaMemcpy(data, pageable.data(), count * sizeof(int), cudaMemcpyHostToDevice);
    count_stale<<<1, 1, 0, stream>>>(results, data + count - 1, trial);
    cudaDeviceSynchronize();
  }
  cudaMemcpy(&misses, results, sizeof misses, cudaMemcpyDeviceToHost);
  report_misses(misses);
  cudaFree(data);
}

void read_after_host_function(bool waits) {
  int misses = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::atomic<bool> has_run{false};
    cudaLaunchHostFunc(0, [](void* flag) { *(std::atomic<bool>*)flag = true; }, &has_run);
    if (waits) cudaStreamSynchronize(0);
    misses += !has_run;
    cudaStreamSynchronize(0);
  }
  report_misses(misses);
}

/// Multiplies a tile of small numbers by ones, so each result is the sum of its row.
template <bool InShared>
__global__ void sum_rows(int* out, half* global, int first, int stride) {
  __shared__ __align__(32) half shared[1024];
  __shared__ __align__(32) float sums[256];
  half* tile = (InShared ? shared : global) + first;
  for (int i = threadIdx.x; i < 16 * stride; i += 32) tile[i] = i % 7;
  __syncthreads();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  wmma::load_matrix_sync(a, tile, stride);
  wmma::fill_fragment(b, 1);
  wmma::fill_fragment(c, 0);
  wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(sums, c, 16, wmma::mem_row_major);
  __syncthreads();
  const int row = threadIdx.x % 16;
  int expected = 0;
  for (int k = 0; k < 16; ++k) expected += (row * stride + k) % 7;
  const int wrong = __syncthreads_count(sums[row * 16] != expected);
  if (threadIdx.x == 0) out[0] = wrong == 0, out[1] = wrong;
}

void launch(const std::string& name, int n, float* zeros) {
  if (name == "heap") fill_heap<<<1, 1>>>(results, n, 256);
  if (name == "heap_small") fill_heap<<<1, 1>>>(results, n, 4);
  if (name == "heap_whole") fill_heap<<<1, 1>>>(results, n, n);
  if (name == "stack_raised") cudaDeviceSetLimit(cudaLimitStackSize, 128 << 10);
  if (name == "stack" || name == "stack_raised") recurse<<<1, 1>>>(results, n);
  if (name == "registers") {
    const auto kernel = n == 48   ? keep_values<48>
                        : n == 56 ? keep_values<56>
                        : n == 61 ? keep_values<61>
                                  : keep_values<80>;
    kernel<<<1, 1024>>>(results, zeros, 2);
  }
  if (name == "mask_returned") shuffle_without_rest<<<1, 32>>>(results, n);
  if (name == "mask_lacking") shuffle_without_rest<<<1, 16>>>(results, n);
  if (name == "mask_busy") shuffle_beside_rest<<<1, 32>>>(results);
  if (name == "stride_global") sum_rows<false><<<1, 32>>>(results, (half*)zeros, 0, n);
  if (name == "stride_shared") sum_rows<true><<<1, 32>>>(results, nullptr, 0, n);
  if (name == "start_global") sum_rows<false><<<1, 32>>>(results, (half*)zeros, n, 16);
  if (name == "start_shared") sum_rows<true><<<1, 32>>>(results, nullptr, n, 16);
  report();
}

int main(int, char** argv) {
  const std::string name = argv[1];
  const int n = atoi(argv[2]);
  cudaMalloc(&results, 8192);
  cudaMemset(results, 0, 8192);
  cudaDeviceSynchronize();
  if (name == "copy_blocking") {
    copy_then_launch(n, cudaStreamDefault);
  } else if (name == "copy_non_blocking") {
    copy_then_launch(n, cudaStreamNonBlocking);
  } else if (name == "host_function") {
    read_after_host_function(n != 0);
  } else {
    launch(name, n, (float*)results + 64);
  }
  cudaFree(results);
}
