// A histogram that runs as fast as the card can read its input.
//
// The work is one read and one shared-memory atomic for each value, so the only real question is
// how to keep the memory system full. Memory answers after several hundred cycles, and to cover
// that wait each multiprocessor needs tens of kilobytes of requests in flight:
//   - each load takes four values (16 bytes),
//   - each thread issues kLoadsInFlight loads before it uses the first,
//   - there are just enough blocks to fill the card, so few private histograms have to be merged.

#include <wb.h>

constexpr int kBins = 4096;
constexpr unsigned kSaturation = 127;
constexpr int kThreads = 1024;
constexpr int kBlocksPerMultiprocessor = 2;
constexpr int kLoadsInFlight = 4;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  wbLog(ERROR, cudaGetErrorString(status));
  exit(1);
}

__device__ void count_four(unsigned* bins, uint4 values) {
  atomicAdd(&bins[values.x], 1);
  atomicAdd(&bins[values.y], 1);
  atomicAdd(&bins[values.z], 1);
  atomicAdd(&bins[values.w], 1);
}

__global__ void __launch_bounds__(kThreads)
    count(const unsigned* __restrict__ input, unsigned length, unsigned* __restrict__ bins) {
  __shared__ unsigned private_bins[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += kThreads) private_bins[bin] = 0;
  __syncthreads();

  // cudaMalloc aligns its buffers well enough for 16-byte loads.
  const uint4* fours = reinterpret_cast<const uint4*>(input);
  const unsigned whole_fours = length / 4;
  const unsigned thread = blockIdx.x * kThreads + threadIdx.x;
  const unsigned stride = gridDim.x * kThreads;

  unsigned i = thread;
  for (; i + (kLoadsInFlight - 1) * stride < whole_fours; i += kLoadsInFlight * stride) {
    uint4 loaded[kLoadsInFlight];
#pragma unroll
    for (int j = 0; j < kLoadsInFlight; ++j) loaded[j] = fours[i + j * stride];
#pragma unroll
    for (int j = 0; j < kLoadsInFlight; ++j) count_four(private_bins, loaded[j]);
  }
  for (; i < whole_fours; i += stride) count_four(private_bins, fours[i]);
  if (thread < length % 4) atomicAdd(&private_bins[input[4 * whole_fours + thread]], 1);
  __syncthreads();

  for (int bin = threadIdx.x; bin < kBins; bin += kThreads) {
    if (private_bins[bin] != 0) atomicAdd(&bins[bin], private_bins[bin]);
  }
}

// A second launch, because a bin is final only when every block has finished.
__global__ void saturate_bins(unsigned* bins) {
  const int bin = blockIdx.x * kThreads + threadIdx.x;
  bins[bin] = min(bins[bin], kSaturation);
}

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int length = 0;
  auto* input = static_cast<unsigned*>(wbImport(wbArg_getInputFile(args, 0), &length, "Integer"));

  unsigned *device_input, *device_bins;
  check(cudaMalloc(&device_input, length * sizeof(unsigned)));
  check(cudaMalloc(&device_bins, kBins * sizeof(unsigned)));
  check(cudaMemcpy(device_input, input, length * sizeof(unsigned), cudaMemcpyHostToDevice));
  check(cudaMemset(device_bins, 0, kBins * sizeof(unsigned)));

  int multiprocessors = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const int blocks_with_work = 1 + (length - 1) / (4 * kLoadsInFlight * kThreads);
  const int blocks = min(blocks_with_work, multiprocessors * kBlocksPerMultiprocessor);
  count<<<blocks, kThreads>>>(device_input, length, device_bins);
  saturate_bins<<<kBins / kThreads, kThreads>>>(device_bins);
  check(cudaGetLastError());

  unsigned bins[kBins];
  check(cudaMemcpy(bins, device_bins, sizeof bins, cudaMemcpyDeviceToHost));
  wbSolution(args, bins, kBins);

  check(cudaFree(device_input));
  check(cudaFree(device_bins));
  free(input);
}
