// Wrong: the bins are never cleared. New device memory often holds zeros, but nothing promises it.

#include <wb.h>

constexpr int kBins = 4096;
constexpr unsigned kFull = 127;

__global__ void count_values(const unsigned* values, int count, unsigned* bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&bins[values[i]], 1);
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

  wbTime_start(Compute, "Counting");
  count_values<<<(count + 255) / 256, 256>>>(device_values, count, device_bins);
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
