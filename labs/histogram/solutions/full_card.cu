// The step after private_bins.cu, whose few threads leave most of the card waiting for memory. The
// kernel is the same, and only the launch changes: as many threads as the card can hold at once.
// tuned.cu goes on from here.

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
    if (block_bins[bin] != 0) atomicAdd(&bins[bin], block_bins[bin]);
  }
}

__global__ void saturate(unsigned* bins) {
  const int bin = blockIdx.x * blockDim.x + threadIdx.x;
  if (bins[bin] > kFull) bins[bin] = kFull;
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
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  const int blocks = min((count + 4095) / 4096, 2 * multiprocessors);
  count_values<<<blocks, 1024>>>(device_values, count, device_bins);
  saturate<<<kBins / 256, 256>>>(device_bins);
  cudaDeviceSynchronize();
  wbTime_stop(Compute, "Counting");

  unsigned bins[kBins];
  cudaMemcpy(bins, device_bins, sizeof bins, cudaMemcpyDeviceToHost);
  wbSolution(args, bins, kBins);
  cudaFree(device_bins);
  cudaFree(device_values);
  free(values);
}
