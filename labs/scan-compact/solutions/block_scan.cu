#include <wb.h>

// With 1, the result is compared with Thrust's, which takes some seconds to compile.
#define CHECK_WITH_THRUST 0

#if CHECK_WITH_THRUST
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#endif

constexpr int kBlock = 256;

int blocks_for(int count) { return (count + kBlock - 1) / kBlock; }

__global__ void flag(const int* values, int count, int* flags) {
  const int i = blockIdx.x * kBlock + threadIdx.x;
  if (i <= count) flags[i] = i < count && values[i] > 0;
}

__global__ void scan_blocks(int* sums, int count, int* totals) {
  __shared__ int part[kBlock];
  const int t = threadIdx.x, i = blockIdx.x * kBlock + t;
  const int own = i < count ? sums[i] : 0;
  part[t] = own;
  for (int step = 1; step < kBlock; step *= 2) {
    __syncthreads();
    const int before = t >= step ? part[t - step] : 0;
    __syncthreads();
    part[t] += before;
  }
  if (i < count) sums[i] = part[t] - own;
  if (t == kBlock - 1) totals[blockIdx.x] = part[t];
}

__global__ void add_totals(int* sums, int count, const int* totals) {
  const int i = blockIdx.x * kBlock + threadIdx.x;
  if (i < count) sums[i] += totals[blockIdx.x];
}

void scan(int* sums, int count) {
  const int blocks = blocks_for(count);
  int* totals;
  cudaMalloc(&totals, blocks * sizeof(int));
  scan_blocks<<<blocks, kBlock>>>(sums, count, totals);
  if (blocks > 1) {
    scan(totals, blocks);
    add_totals<<<blocks, kBlock>>>(sums, count, totals);
  }
  cudaFree(totals);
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

#if CHECK_WITH_THRUST
bool agrees_with_thrust(const int* values, int count, const int* kept, int kept_count) {
  thrust::device_vector<int> expected(count);
  const auto end = thrust::copy_if(thrust::device, values, values + count, expected.begin(),
                                   [] __device__(int value) { return value > 0; });
  return end - expected.begin() == kept_count &&
         thrust::equal(thrust::device, expected.begin(), end, kept);
}
#endif

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int count = 0;
  int* host = (int*)wbImport(wbArg_getInputFile(args, 0), &count, "Integer");
  int *values, *kept;
  cudaMalloc(&values, count * sizeof(int));
  cudaMalloc(&kept, count * sizeof(int));
  cudaMemcpy(values, host, count * sizeof(int), cudaMemcpyHostToDevice);

  const int kept_count = compact(values, count, kept);
#if CHECK_WITH_THRUST
  wbLog(TRACE,
        agrees_with_thrust(values, count, kept, kept_count) ? "Thrust agrees" : "Thrust disagrees");
#endif

  cudaMemcpy(host, kept, kept_count * sizeof(int), cudaMemcpyDeviceToHost);
  wbSolution(args, host, kept_count);
  cudaFree(kept);
  cudaFree(values);
  free(host);
  return 0;
}
