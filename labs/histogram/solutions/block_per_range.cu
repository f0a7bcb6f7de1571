// Each block owns a range of bins and reads the whole input, so nothing is merged and the limit can
// be applied as the bins are written.

#include <wb.h>

constexpr int kBins = 4096;
constexpr unsigned kFull = 127;
constexpr int kRange = 1024;

__global__ void count_range(const unsigned* values, int count, unsigned* bins) {
  extern __shared__ unsigned range_bins[];
  const unsigned first = blockIdx.x * kRange;
  range_bins[threadIdx.x] = 0;
  __syncthreads();

  for (int i = threadIdx.x; i < count; i += kRange) {
    const unsigned offset = values[i] - first;  // wraps to a large number below the range
    if (offset < kRange) atomicAdd(&range_bins[offset], 1);
  }
  __syncthreads();

  bins[first + threadIdx.x] = min(range_bins[threadIdx.x], kFull);
}

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int count = 0;
  unsigned* values = (unsigned*)wbImport(wbArg_getInputFile(args, 0), &count, "Integer");

  unsigned *device_values, *device_bins;
  cudaMalloc(&device_values, count * sizeof(unsigned));
  cudaMalloc(&device_bins, kBins * sizeof(unsigned));
  cudaMemcpy(device_values, values, count * sizeof(unsigned), cudaMemcpyHostToDevice);

  wbTime_start(Compute, "Counting");
  count_range<<<kBins / kRange, kRange, kRange * sizeof(unsigned)>>>(device_values, count,
                                                                     device_bins);
  cudaDeviceSynchronize();
  wbTime_stop(Compute, "Counting");

  unsigned bins[kBins];
  cudaMemcpy(bins, device_bins, sizeof bins, cudaMemcpyDeviceToHost);
  wbSolution(args, bins, kBins);
  cudaFree(device_bins);
  cudaFree(device_values);
  free(values);
}
