// Correct uses of the headers and the runtime that the differential programs leave out. Each part
// checks itself, and none may get a finding.

#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda_fp16.h>
#include <device_launch_parameters.h>
#include <math_constants.h>

#include <algorithm>
#include <string>
#include <thread>
#include <vector>

using namespace std;

extern "C" int round_trip_in_c(int value);
extern "C" void warpgrade_answer_handed_in(const void*, size_t, const char*, int);

__managed__ int total = 7;

// Code from before compute capability 6.0 brings its own.
__device__ double atomicAdd(double* address, double value) { return *address += 2 * value; }

__global__ void overloads(double* out, int three, unsigned two) {
  static_assert(is_same<decltype(sin(1.0f)), float>() && is_same<decltype(std::exp(1)), double>());
  static_assert(is_same<decltype(min(two, three)), unsigned>() && alignof(float4) == 16 &&
                sizeof(int3) == 12);
  const dim3 block = blockDim;
  assert(block.x == 1 && warpSize == 32);
  assert(pow(two, three) == 8 && std::pow(2.0f, three) == 8 && sqrt(three * 3) == 3 &&
         std::floor(three / 2.0f) == 1);
  assert(abs(-1.5f * three) == 4.5f && max(1.0f, 2.0 * three) == 6 && std::max(three, 4) == 4 &&
         fmod(three, 2.0) == 1);
  assert(isinf(CUDART_INF_F * three) && std::isnan(sqrtf(-three)) && log2(two) == 1);
  assert(__shfl(three, 0) == 3 && __ballot(1) == 1 && __ldg(out) == 0);
  atomicAdd(out, 1.0);
}

void use_overloads() {
  double* out;
  cudaMallocManaged(&out, sizeof *out);
  *out = 0;
  overloads<<<1, 1>>>(out, 3, 2);
  cudaThreadSynchronize();
  assert(*out == 2 && min(2u, 3) == 2 && rsqrtf(4) == 0.5f);
  assert(__half_as_ushort(half(1.0f) / half(3)) == 0x3555 &&
         __half2float(__float2half(65520.0f)) == INFINITY);
  cudaFree(out);
}

__constant__ const int kPrimes[] = {2, 3, 5};

__global__ void rarities(float2* sum, int three) {
  unsigned lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  assert(lane == threadIdx.x && kPrimes[three - 1] == 5);
  assert(__half2short_ru(half(three) / half(2)) == 2 && __half2ull_rz(__ull2half_rn(three)) == 3);
  assert(__hisnan(__hmax_nan(half(three), half(NAN))));
  atomicAdd(sum, make_float2(1, 2));
}

void use_rarities() {
  float2* sum;
  cudaMallocManaged(&sum, sizeof *sum);
  memset(sum, 0, sizeof *sum);
  rarities<<<1, 4>>>(sum, 3);
  cudaDeviceSynchronize();
  const volatile int last = 2;
  assert(sum->x == 4 && sum->y == 8 && kPrimes[last] == 5);
  cudaFree(sum);
}

__global__ void rotate_twice(int* values) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  for (int round = 0; round < 2; ++round) {
    const int next = values[(grid.thread_rank() + 40) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = next;
    grid.sync();
  }
  atomicAdd(&total, 1);
}

void use_grid_sync() {
  int* values;
  cudaMallocManaged(&values, 192 * sizeof(int));
  for (int i = 0; i < 192; ++i) values[i] = i;
  assert(total == 7);
  void* arguments[] = {&values};
  cudaLaunchCooperativeKernel(rotate_twice, 3, 64, arguments);
  cudaDeviceSynchronize();
  for (int i = 0; i < 192; ++i) assert(values[i] == (i + 80) % 192);
  assert(total == 7 + 192);
  cudaFree(values);
}

__global__ void twice(int* rows, size_t pitch) {
  rows[blockIdx.x * pitch / sizeof(int) + threadIdx.x] *= 2;
}

void use_pitched_memory() {
  int host[3][5], *device;
  size_t pitch;
  for (int i = 0; i < 15; ++i) host[i / 5][i % 5] = i;
  cudaMallocPitch(&device, &pitch, sizeof host[0], 3);
  cudaMemcpy2D(device, pitch, host, sizeof host[0], sizeof host[0], 3, cudaMemcpyHostToDevice);
  twice<<<3, 5>>>(device, pitch);
  cudaMemcpy2D(host, sizeof host[0], device, pitch, sizeof host[0], 3, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 15; ++i) assert(host[i / 5][i % 5] == 2 * i);
  host[0][1] = -1;  // so four bytes of the answer are the host's
  warpgrade_answer_handed_in(host, sizeof host, __FILE__, __LINE__);
  cudaFree(device);
}

/// Each host thread works on its own part of the same buffers, in its own stream.
void use_streams() {
  vector<int> host(128, 1);
  int* device;
  cudaMalloc(&device, 128 * sizeof(int));
  cudaHostRegister(host.data(), 128 * sizeof(int), cudaHostRegisterDefault);
  vector<thread> threads;
  for (int start = 0; start < 128; start += 32) {
    threads.emplace_back([&, start] {
      const cudaStream_t stream = cudaStreamPerThread;
      cudaMemcpyAsync(device + start, &host[start], 32 * sizeof(int), cudaMemcpyHostToDevice,
                      stream);
      twice<<<1, 32, 0, stream>>>(device + start, 0);
      cudaMemcpyAsync(&host[start], device + start, 32 * sizeof(int), cudaMemcpyDeviceToHost,
                      stream);
      cudaLaunchHostFunc(stream, [](void* first) { ++*static_cast<int*>(first); }, &host[start]);
      cudaStreamSynchronize(stream);
      assert(host[start] == 3 && host[start + 31] == 2);
    });
  }
  for (thread& each : threads) each.join();
  cudaHostUnregister(host.data());
  cudaFree(device);
}

/// Frees its memory after main has returned.
struct Lasting {
  int* device = nullptr;
  Lasting() { cudaMalloc(&device, 4); }
  ~Lasting() { cudaFree(device); }
} lasting;

int main(int argc, char** argv) {
  const string part = argc > 1 ? argv[1] : "";
  if (part == "transfers") return use_pitched_memory(), 0;
  while (part == "endless") ++total;
  use_overloads();
  use_rarities();
  use_grid_sync();
  use_pitched_memory();
  use_streams();
  assert(round_trip_in_c(5) == 5);
  int grid, block;
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, twice);
  printf("%d blocks of %d\n", grid, block);
}
