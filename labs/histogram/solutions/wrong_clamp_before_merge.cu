// Wrong: each block's counts are limited to 127, but their sum is not.

#include <wb.h>

constexpr int kBins = 4096;
constexpr unsigned kFull = 127;

__global__ void count_values(const unsigned* values, int count, unsigned* bins) {
  __shared__ unsigned block_bins[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) block_bins[bin] = 0;
  __syncthreads();

  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    atomicAdd(&block_bins[values[i]], 1);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
    if (block_bins[bin] != 0) atomicAdd(&bins[bin], min(block_bins[bin], kFull));
  }
}

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int count = 0;
  unsigned* values = (unsigned*)wbImport(wbArg_getInputFile(args, 0), &count, "Integer");

  unsigned *device_values, *device_bins;
  cudaMalloc(&device_values, count * sizeof(unsigned));
  cudaMalloc(&device_bins, kBins * sizeof(unsigned));
  cudaMemcpy(device_values, values, count * sizeof(unsigned), cudaMemcpyHostToDevice);
  cudaMemset(device_bins, 0, kBins * sizeof(unsigned));

  wbTime_start(Compute, "Counting");
  const int blocks = min((count + 1023) / 1024, 128);
  count_values<<<blocks, 256>>>(device_values, count, device_bins);
  cudaDeviceSynchronize();
  wbTime_stop(Compute, "Counting");

  unsigned bins[kBins];
  cudaMemcpy(bins, device_bins, sizeof bins, cudaMemcpyDeviceToHost);
  wbSolution(args, bins, kBins);
  cudaFree(device_bins);
  cudaFree(device_values);
  free(values);
}
