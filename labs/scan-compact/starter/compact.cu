#include <wb.h>

// With 1, the result is compared with Thrust's, which takes some seconds to compile.
#define CHECK_WITH_THRUST 0

#if CHECK_WITH_THRUST
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#endif

// TODO: your kernels.

// Writes the positive values to `kept`, and returns how many there are. Both are device memory.
int compact(const int* values, int count, int* kept) {
  // TODO: flag, scan and scatter.
  return 0;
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
