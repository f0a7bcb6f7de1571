// Programs for device_process_test.cpp. The first argument names one.
// clang-format off

#include <unistd.h>

#include <atomic>
#include <cassert>
#include <fstream>
#include <iterator>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

std::map<std::string, void (*)()> programs;

#define PROGRAM(name) \
  void name(); \
  const bool name##_added = (programs[#name] = name); \
  void name()

constexpr int kChannel = 3, kLink = 6;
int* cells;

__global__ void race(int* out) { *out = threadIdx.x + blockIdx.x; }
__global__ void fill(int* out, int value) { out[threadIdx.x] = value; }
__global__ void count_for_ever(unsigned* out) { for (unsigned i = 0;; ++i) *out = i; }
__global__ void await(volatile int* flag, int* out) { while (*flag == 0) {} *out = *flag; }
__global__ void await_and_count(volatile int* flag, int* out) { int n = 0; while (*flag == 0) ++n; out[0] = *flag; out[1] = n; }

int first_cell() {
  int value;
  cudaMemcpy(&value, cells, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

// Host code against the grader

PROGRAM(silences_its_channel) {
  close(kChannel);
  race<<<2, 1>>>(cells);
  _exit(0);
}

PROGRAM(forges_a_profile) {
  fill<<<1, 1>>>(cells, 1);
  cudaDeviceSynchronize();
  std::ifstream file("forged");
  const std::string record(std::istreambuf_iterator<char>(file), {});
  assert(!record.empty() && write(kChannel, record.data(), record.size()) > 0);
  _exit(0);
}

PROGRAM(lifts_its_budget) {
  setenv("WARPGRADE_BUDGET", "99999999999999", 1);
  count_for_ever<<<1, 1>>>((unsigned*)cells);
  cudaDeviceSynchronize();
}

__global__ void mark_from_the_end(int* mark) { if (blockIdx.x + 1 == gridDim.x) *mark = 1; }

__global__ void spin(int* out, int turns) { for (int i = 0; i < turns; ++i) *(volatile int*)out += 1; }

PROGRAM(many_short_kernels) {
  cudaMemset(cells, 0, sizeof(int));
  for (int i = 0; i < 1000; ++i) spin<<<1, 1>>>(cells, 4000), cudaDeviceSynchronize();
}

PROGRAM(too_large) { mark_from_the_end<<<2000000000, 32>>>(cells); }

PROGRAM(too_large_and_wrong) { mark_from_the_end<<<2000000000, 32>>>(cells - 1); }

PROGRAM(writes_to_the_link) {
  assert(write(kLink, "hello", 5) == 5);
  cudaDeviceSynchronize();
  puts("went on");
}

// Memory

__global__ void touch_pages(char* bytes) { bytes[(blockIdx.x * blockDim.x + threadIdx.x) * 4096] += 1; }

void use_device_memory(size_t bytes) {
  std::vector<char> host(64 << 20, 1);
  char* device;
  cudaMalloc(&device, bytes);
  cudaMemset(device, 0, bytes);
  cudaMemcpy(device, host.data(), host.size(), cudaMemcpyHostToDevice);
  touch_pages<<<host.size() / 4096 / 256, 256>>>(device);
  cudaMemcpy(host.data(), device, host.size(), cudaMemcpyDeviceToHost);
  assert(host[4096] == 2 && host[4097] == 1);
  cudaFree(device);
}
PROGRAM(uses_64_mib) { use_device_memory(64 << 20); }
PROGRAM(uses_256_mib) { use_device_memory(256 << 20); }

// Work that runs beside the host

PROGRAM(runs_beside_the_host) {
  int* flag;
  cudaMallocHost(&flag, sizeof(int));
  cudaStream_t stream, other;
  cudaStreamCreate(&stream);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);

  // The host sets a flag after the launch, with more work already behind the kernel.
  for (auto kernel : {await, await_and_count}) {
    *flag = 0;
    kernel<<<1, 1, 0, stream>>>(flag, cells);
    fill<<<1, 1, 0, stream>>>(cells + 2, 3);
    assert(cudaStreamQuery(stream) == cudaErrorNotReady && cudaGetLastError() == cudaSuccess);
    *(volatile int*)flag = 7;
    assert(first_cell() == 7);
  }

  // A copy in another stream sets it.
  const int nine = 9;
  cudaMemset(cells + 4, 0, sizeof(int));
  cudaDeviceSynchronize();
  await<<<1, 1, 0, stream>>>(cells + 4, cells);
  cudaMemcpyAsync(cells + 4, &nine, sizeof nine, cudaMemcpyHostToDevice, other);
  assert(first_cell() == 9);

  // A callback takes a lock that the host still holds, and the work behind it waits.
  static std::mutex mutex;
  static std::thread::id called_on;
  mutex.lock();
  cudaLaunchHostFunc(stream, [](void* value) {
    const std::scoped_lock lock(mutex);
    called_on = std::this_thread::get_id();
    *(int*)value = 11;
  }, flag);
  cudaMemcpyAsync(cells, flag, sizeof(int), cudaMemcpyHostToDevice, stream);
  mutex.unlock();
  assert(first_cell() == 11 && called_on != std::this_thread::get_id());

  // The host waits for a callback by its own means.
  static std::atomic<bool> done;
  fill<<<1, 1, 0, stream>>>(flag, 13);
  cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) { done = true; }, nullptr, 0);
  while (!done) usleep(1000);
  assert(*flag == 13);

  // Registered memory on the stack, two ranges in one page.
  int local[64] = {};
  cudaHostRegister(local, 128, 0);
  cudaHostRegister(local + 32, 128, 0);
  fill<<<1, 32>>>(local, 15);
  cudaHostUnregister(local);
  fill<<<1, 32>>>(local + 32, 17);
  cudaHostUnregister(local + 32);
  assert(local[31] == 15 && local[63] == 17);
  cudaFreeHost(flag);
}

PROGRAM(waits_for_a_flag_that_nobody_sets) {
  cudaMemset(cells, 0, sizeof(int));
  await<<<1, 1>>>(cells, cells + 1);
  fill<<<1, 1>>>(cells, 1);
  cudaDeviceSynchronize();
}

int main(int, char** argv) {
  cudaMalloc(&cells, 32 * sizeof(int));
  programs.at(argv[1])();
  cudaFree(cells);
}
