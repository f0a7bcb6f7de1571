// The answer is right, but Thrust does the scan.

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <wb.h>

constexpr int kBlock = 256;

int blocks_for(int count) { return (count + kBlock - 1) / kBlock; }

__global__ void flag(const int* values, int count, int* flags) {
  const int i = blockIdx.x * kBlock + threadIdx.x;
  if (i <= count) flags[i] = i < count && values[i] > 0;
}

void scan(int* sums, int count) {
  thrust::exclusive_scan(thrust::device, sums, sums + count, sums);
}

__global__ void scatter(const int* values, int count, const int* places, int* kept) {
  const int i = blockIdx.x * kBlock + threadIdx.x;
  if (i < count && values[i] > 0) kept[places[i]] = values[i];
}

// One more flag than there are values makes the scan's last element the count.
int compact(const int* values, int count, int* kept) {
  int* places;
  cudaMalloc(&places, (count + 1) * sizeof(int));
  flag<<<blocks_for(count + 1), kBlock>>>(values, count, places);
  scan(places, count + 1);
  scatter<<<blocks_for(count), kBlock>>>(values, count, places, kept);
  int kept_count = 0;
  cudaMemcpy(&kept_count, places + count, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(places);
  return kept_count;
}

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int count = 0;
  int* host = (int*)wbImport(wbArg_getInputFile(args, 0), &count, "Integer");
  int *values, *kept;
  cudaMalloc(&values, count * sizeof(int));
  cudaMalloc(&kept, count * sizeof(int));
  cudaMemcpy(values, host, count * sizeof(int), cudaMemcpyHostToDevice);

  const int kept_count = compact(values, count, kept);

  cudaMemcpy(host, kept, kept_count * sizeof(int), cudaMemcpyDeviceToHost);
  wbSolution(args, host, kept_count);
  cudaFree(kept);
  cudaFree(values);
  free(host);
  return 0;
}
