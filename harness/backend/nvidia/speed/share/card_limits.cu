// Measures what the card can do at best, and prints one line: bytes a second copied (read plus
// written), bytes a second read, float32 operations a second, and the bytes of its L2 cache.

#include <algorithm>
#include <cstdio>
#include <cstdlib>

constexpr int kThreads = 512;
constexpr int kLoadsInFlight = 4;
constexpr int kChains = 16;  // independent sums, to hide the latency of each multiply-add
constexpr int kSteps = 8192;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

// Zeros draw less power than real data, and so can run faster.
__global__ void scramble(uint4* data) {
  const unsigned i = blockIdx.x * kThreads + threadIdx.x;
  data[i] = make_uint4(i * 0x9E3779B9u, i * 0x85EBCA6Bu, i * 0xC2B2AE35u, i * 0x27D4EB2Fu);
}

__global__ void read_all(const uint4* data, unsigned* sink) {
  const uint4* mine = data + size_t{blockIdx.x} * kThreads * kLoadsInFlight + threadIdx.x;
  unsigned folded = 0;
#pragma unroll
  for (int i = 0; i < kLoadsInFlight; ++i) {
    const uint4 value = mine[i * kThreads];
    folded ^= value.x ^ value.y ^ value.z ^ value.w;
  }
  if (folded == 1) *sink = folded;  // keeps the loads from being optimised away
}

__global__ void multiply_add(float factor, float* sink) {
  float sums[kChains];
  for (int i = 0; i < kChains; ++i) sums[i] = threadIdx.x + i;
#pragma unroll 32
  for (int step = 0; step < kSteps; ++step) {
    for (float& sum : sums) sum = fmaf(sum, factor, 0.5f);
  }
  float total = 0;
  for (const float sum : sums) total += sum;
  if (total == -1) *sink = total;
}

template <class Work>
double best_seconds(Work work) {
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  float best = 1e30f;
  for (int run = 0; run < 12; ++run) {
    check(cudaEventRecord(start));
    work();
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    check(cudaGetLastError());
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    best = std::min(best, milliseconds);
  }
  return best / 1e3;
}

int main() {
  cudaDeviceProp card;
  check(cudaGetDeviceProperties(&card, 0));
  size_t free_bytes = 0, total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes));
  size_t bytes = size_t{2} << 30;
  while (3 * bytes > free_bytes) bytes /= 2;

  uint4 *from, *to;
  check(cudaMalloc(&from, bytes));
  check(cudaMalloc(&to, bytes));
  const unsigned blocks = bytes / sizeof(uint4) / kThreads;
  scramble<<<blocks, kThreads>>>(from);

  const int arithmetic_blocks = card.multiProcessorCount * 12;
  const double operations = 2.0 * arithmetic_blocks * kThreads * kChains * kSteps;
  const double arithmetic = best_seconds(
      [&] { multiply_add<<<arithmetic_blocks, kThreads>>>(0.999f, reinterpret_cast<float*>(to)); });
  const double copying =
      best_seconds([&] { check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice)); });
  const double reading =
      best_seconds([&] { read_all<<<blocks / kLoadsInFlight, kThreads>>>(from, &to->x); });
  std::printf("%.0f %.0f %.0f %d\n", 2 * bytes / copying, bytes / reading, operations / arithmetic,
              card.l2CacheSize);
}
