// The baseline for speed: CUB's histogram, with one bin for each value.

#include <wb.h>

#include <cub/device/device_histogram.cuh>

constexpr int kBins = 4096;
constexpr unsigned kSaturation = 127;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  wbLog(ERROR, cudaGetErrorString(status));
  exit(1);
}

__global__ void saturate_bins(unsigned* bins) {
  const int bin = blockIdx.x * blockDim.x + threadIdx.x;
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

  void* scratch = nullptr;
  size_t scratch_bytes = 0;
  const auto histogram = [&] {
    check(cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, device_input, device_bins,
                                              kBins + 1, 0U, unsigned{kBins}, length));
  };
  histogram();  // with no scratch space, this only says how much it needs
  check(cudaMalloc(&scratch, scratch_bytes));
  histogram();
  saturate_bins<<<kBins / 256, 256>>>(device_bins);

  unsigned bins[kBins];
  check(cudaMemcpy(bins, device_bins, sizeof bins, cudaMemcpyDeviceToHost));
  wbSolution(args, bins, kBins);

  check(cudaFree(scratch));
  check(cudaFree(device_input));
  check(cudaFree(device_bins));
  free(input);
}
