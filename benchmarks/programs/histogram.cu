// histogram VALUES BYTES: one kernel writes VALUES values of BYTES bytes each, and another counts
// them. They never exist on the host, so all growth in memory is the device's and its checkers'.

#include <cstdlib>

constexpr int kBins = 256;
constexpr int kThreads = 256;

template <class Value>
__global__ void fill(Value* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = i * 2654435761U >> 24;
}

template <class Value>
__global__ void tally(const Value* values, int count, unsigned* bins) {
  __shared__ unsigned block_bins[kBins];
  block_bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    atomicAdd(&block_bins[values[i]], 1);
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], block_bins[threadIdx.x]);
}

template <class Value>
long long total_of_bins(int count) {
  Value* values;
  unsigned* bins;
  cudaMalloc(&values, count * sizeof(Value));
  cudaMalloc(&bins, kBins * sizeof(unsigned));
  cudaMemset(bins, 0, kBins * sizeof(unsigned));
  fill<<<(count + kThreads - 1) / kThreads, kThreads>>>(values, count);
  tally<<<128, kThreads>>>(values, count, bins);
  unsigned counts[kBins];
  cudaMemcpy(counts, bins, sizeof counts, cudaMemcpyDeviceToHost);
  cudaFree(bins);
  cudaFree(values);
  long long total = 0;
  for (const unsigned each : counts) total += each;
  return total;
}

int main(int, char** argv) {
  const int count = std::atoi(argv[1]);
  const long long total = std::atoi(argv[2]) == 1 ? total_of_bins<unsigned char>(count)
                                                  : total_of_bins<unsigned>(count);
  return total == count ? 0 : 1;
}
