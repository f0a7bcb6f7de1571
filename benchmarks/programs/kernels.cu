// kernels KERNEL SIZE LAUNCHES: six textbook kernels.

#include <map>

#include "workload.h"

#define KERNEL(name) \
  __global__ void name(const float* a, const float* b, const int* keys, const int* starts, float* out, int n)

KERNEL(tiled) {
  __shared__ float a_tile[kTile][kTile];
  __shared__ float b_tile[kTile][kTile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int column = blockIdx.x * kTile + x;
  const int row = blockIdx.y * kTile + y;
  float sum = 0;
  for (int start = 0; start < n; start += kTile) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  out[row * n + column] = sum;
}

KERNEL(naive) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  out[row * n + column] = sum;
}

KERNEL(histogram) {
  __shared__ unsigned bins[kBlock];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[keys[i]], 1);
  __syncthreads();
  atomicAdd(reinterpret_cast<unsigned*>(out) + threadIdx.x, bins[threadIdx.x]);
}

KERNEL(stencil) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x >= n - 1 || y >= n - 1) return;
  const int i = y * n + x;
  out[i] = a[i - n] + a[i - 1] + a[i + 1] + a[i + n] - 4 * a[i];
}

__device__ float warp_sum(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(0xffffffff, value, step);
  return value;
}

KERNEL(reduction) {
  __shared__ float sums[kBlock / 32];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float sum = warp_sum(i < n ? a[i] : 0);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  const float total = warp_sum(threadIdx.x < kBlock / 32 ? sums[threadIdx.x] : 0);
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

KERNEL(spmv) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  const int end = starts[row + 1];
  float sum = 0;
  for (int i = starts[row]; i < end; ++i) sum += a[i] * b[keys[i]];
  out[row] = sum;
}

template <class T>
T* on_device(const std::vector<T>& values) {
  T* copy;
  cudaMalloc(&copy, values.size() * sizeof(T));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

int main(int, char** argv) {
  Workload work(argv);
  const std::map<std::string, decltype(&tiled)> kernels{
      {"tiled", tiled},     {"naive", naive},         {"histogram", histogram},
      {"stencil", stencil}, {"reduction", reduction}, {"spmv", spmv}};
  const auto kernel = kernels.at(work.kernel);
  float *a = on_device(work.a), *b = on_device(work.b), *out = on_device(work.out);
  int *keys = on_device(work.keys), *starts = on_device(work.starts);
  const size_t bytes = work.out.size() * sizeof(float);
  for (int launches = std::atoi(argv[3]); launches > 0; --launches) {
    if (kernel == histogram) cudaMemset(out, 0, bytes);
    // Each asks for another amount of shared memory, since an exact repeat would not be run.
    kernel<<<dim3(work.blocks[0], work.blocks[1]), dim3(work.threads[0], work.threads[1]),
             launches>>>(a, b, keys, starts, out, work.n);
  }
  cudaMemcpy(work.out.data(), out, bytes, cudaMemcpyDeviceToHost);
  work.print_digest();
  for (void* buffer : std::initializer_list<void*>{a, b, out, keys, starts}) cudaFree(buffer);
}
