// Faults in host code and CUDA calls, each with its correct twin, as support/fault_cases.h reads them.
// clang-format off

#include <cooperative_groups.h>

#include <cassert>
#include <chrono>
#include <iostream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>

extern "C" void warpgrade_answer_handed_in(const void*, size_t, const char*, int);

std::map<std::string, void (*)(bool)> cases;

#define CASE(name) \
  void name(bool); \
  const bool name##_added = (cases[#name] = name); \
  void name(bool faulty)

constexpr int kCount = 32;
constexpr size_t kBytes = kCount * sizeof(int);
constexpr cudaMemcpyKind kIn = cudaMemcpyHostToDevice, kOut = cudaMemcpyDeviceToHost;

int *device, *other, *pinned, *managed, *host;
cudaStream_t first, second;
volatile int sink;

__constant__ int table[4];

__global__ void fill(int* out) { out[threadIdx.x] = threadIdx.x; }
__global__ void fill_every_other(int* out) { out[2 * threadIdx.x] = 1; }
__global__ void look_up(int* out, const int* places) { out[places[threadIdx.x] + threadIdx.x] = 1; }
__global__ void speak() { printf("from the kernel\n"); }

// Refused calls

CASE(ignored_error) {
  // error api-error: cudaSetDevice failed with cudaErrorInvalidDevice: there is no device 1 => with `devices`
  cudaSetDevice(faulty);
}

CASE(negative_device_size) {
  void* buffer = nullptr;
  // error api-error: cudaMalloc failed with cudaErrorMemoryAllocation: there is no room for
  cudaMalloc(&buffer, faulty ? -4 : 4);
  cudaFree(buffer);
}

CASE(buffer_for_a_larger_card) {
  void* buffer = nullptr;
  // error unsupported: the virtual GPU has no room for 8000000000 bytes more => Make the program's data smaller
  cudaMalloc(&buffer, faulty ? 8000000000 : 4);
  cudaFree(buffer);
}

CASE(error_in_a_host_thread) {
  // error api-error: there is no device 1
  std::thread([&] { cudaSetDevice(faulty); }).join();
  assert(cudaGetLastError() == cudaSuccess);
}

CASE(wrong_direction) {
  // error api-error: the destination is not device memory, but the direction is cudaMemcpyHostToDevice => the direction must match them
  cudaMemcpy(host, device, kBytes, faulty ? kIn : kOut);
}

CASE(wrong_direction_that_works) {
  // warning api-error: the source is device memory => Name the direction that matches
  cudaMemcpy(other, device, kBytes, faulty ? kIn : cudaMemcpyDeviceToDevice);
}

CASE(address_of_a_symbol) {
  // error api-error: Symbol failed with cudaErrorInvalidSymbol => Pass the variable itself
  faulty ? cudaMemcpyToSymbol(&table, host, 4) : cudaMemcpyToSymbol(table, host, 4);
}

CASE(destroyed_stream) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  if (faulty) cudaStreamDestroy(stream);
  // error api-error: the stream was never created, or has been destroyed => cudaStreamDestroy after its last
  fill<<<1, kCount, 0, stream>>>(device);
}

CASE(block_too_large) {
  // error bad-launch: kernel 'fill' has blocks of (2048, 1, 1)
  fill<<<1, faulty ? 2048 : kCount>>>(device);
}

CASE(empty_grid) {
  // error bad-launch: has no threads => Every dimension must be at least 1
  fill<<<faulty ? 0 : 1, kCount>>>(device);
}

__global__ void meet() { cooperative_groups::this_grid().sync(); }
CASE(grid_sync_without_cooperation) {
  // error bad-launch: synchronises its whole grid, but this launch is not cooperative => Launch it with cudaLaunchCooperativeKernel
  faulty ? meet<<<2, kCount>>>() : void(cudaLaunchCooperativeKernel(meet, 2, kCount, nullptr));
}

template <int Cells> __global__ void tile() { __shared__ int cells[Cells]; cells[threadIdx.x] = 0; }
CASE(too_much_static_shared_memory) {
  // error bad-launch: declares 49156 bytes of shared memory => Use smaller tiles
  faulty ? tile<12289><<<1, 1>>>() : tile<12288><<<1, 1>>>();
}

CASE(memset_with_a_float) {
  // warning api-error: fills each byte, so no element becomes 1.5 => It suits 0
  cudaMemset(device, faulty ? 1.5f : 0.0f, kBytes);
}

CASE(memset_with_a_large_int) {
  // warning api-error: so no element becomes 1000000
  cudaMemset(device, faulty ? 1000000 : 0x3f3f3f3f, kBytes);
}

CASE(unknown_attribute) {
  int value;
  // error api-error: there is no such attribute => one of the cudaDevAttr names
  cudaDeviceGetAttribute(&value, faulty ? cudaDeviceAttr(0) : cudaDevAttrWarpSize, 0);
}

CASE(pitch_in_elements) {
  cudaArray_t array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaMallocArray(&array, &format, 4, 4);
  // error api-error: a row is wider than the pitch => both in bytes
  cudaMemcpy2DToArray(array, 0, 0, host, faulty ? 4 : 16, 16, 4, kIn);
  cudaFreeArray(array);
}

// Bounds and lifetimes

CASE(copies_run_on_into_a_freed_block) {
  char* data = static_cast<char*>(calloc(512, 1));
  for (int i = 0; i < 8; ++i) free(malloc(512));
  // error out-of-bounds: at offset 512 of a host buffer
  for (int i = 0; i < (faulty ? 16 : 4); ++i) cudaMemcpy(device, data + 128 * i, 128, kIn);
  free(data);
}

CASE(host_past_pinned_buffer) {
  // error out-of-bounds: host code writes at offset 128 of a pinned buffer
  pinned[kCount - 1 + faulty] = 1;
}

CASE(memset_with_size_and_value_swapped) {
  int* fresh;
  cudaMalloc(&fresh, kBytes);
  // error uninitialized-read: sets only the first 0 bytes => The size comes last
  faulty ? cudaMemset(fresh, 4096, 0) : cudaMemset(fresh, 0, kBytes);
  look_up<<<1, kCount>>>(device, fresh);
  cudaFree(fresh);
}

CASE(copy_in_ends_inside_an_element) {
  int *fresh, zeros[3] = {};
  cudaMalloc(&fresh, sizeof zeros);
  // error uninitialized-read: sets only the first 3 bytes => The size is in bytes
  cudaMemcpy(fresh, zeros, faulty ? 3 : sizeof zeros, kIn);
  look_up<<<1, 3>>>(device, fresh);
  cudaFree(fresh);
}

CASE(rows_are_copied_with_their_width_in_elements) {
  int *fresh, zeros[kCount] = {};
  cudaMalloc(&fresh, kBytes);
  // error uninitialized-read: sets only the first 8 bytes of each row => The size is in bytes
  cudaMemcpy2D(fresh, 32, zeros, 32, faulty ? 8 : 32, 4, kIn);
  look_up<<<1, kCount>>>(device, fresh);
  cudaFree(fresh);
}

CASE(only_the_first_quarter_is_fetched) {
  fill<<<1, kCount>>>(device);
  // warning api-error: copies back only the first 32 bytes of 128
  for (int i = faulty ? 0 : 3; i >= 0; --i) cudaMemcpy(host + 8 * i, device + 8 * i, 32, kOut);
}

CASE(memset_past_fresh_pinned_buffer) {
  char* fresh;
  cudaMallocHost(&fresh, kBytes);
  // error out-of-bounds: host code writes at offset 128 of a pinned buffer
  memset(fresh + 8, 0, kBytes - 8 + faulty);
  cudaFreeHost(fresh);
}

CASE(no_room_for_the_end_of_a_string) {
  const std::string text = "twenty-one characters";
  char* fresh;
  cudaMallocManaged(&fresh, text.size() + !faulty);
  // error out-of-bounds: host code writes at offset 21 of a managed buffer
  strcpy(fresh, text.c_str());
  cudaFree(fresh);
}

CASE(memcpy_past_a_kernels_results) {
  int *fresh, copy[kCount + 1];
  cudaMallocManaged(&fresh, kBytes);
  fill<<<1, kCount>>>(fresh);
  cudaDeviceSynchronize();
  // error out-of-bounds: host code reads at offset 128 of a managed buffer
  memcpy(copy, fresh, kBytes + 4 * faulty);
  cudaFree(fresh);
}

CASE(two_sums_of_unset_cells) {
  int* fresh;
  cudaMalloc(&fresh, kBytes);
  faulty ? fill_every_other<<<1, kCount / 2>>>(fresh) : fill<<<1, kCount>>>(fresh);
  cudaMemcpy(host, fresh, kBytes, kOut);
  // warning uninitialized-read: host code reads a value that nothing on the device has written
  sink = host[1];
  sink = host[3];
  cudaFree(fresh);
}

CASE(host_uses_freed_managed_memory) {
  int* buffer;
  cudaMallocManaged(&buffer, 1 << 20);
  if (faulty) cudaFree(buffer);
  // error use-after-free: a managed buffer that has been freed
  buffer[100] = 1;
  if (!faulty) cudaFree(buffer);
}

CASE(copy_past_device_buffer) {
  int large[2 * kCount] = {};
  // error out-of-bounds: it writes 132 bytes at offset 0 of a buffer that has only 128 bytes
  cudaMemcpy(device, large, kBytes + 4 * faulty, kIn);
}

CASE(memset_past_device_buffer) {
  // error out-of-bounds: it writes 128 bytes at offset 4
  cudaMemset(device + faulty, 0, kBytes);
}

CASE(copy_past_host_buffer) {
  int* one = new int(1);
  // error out-of-bounds: cudaMemcpy reads 128 bytes at offset 0 of a host buffer, which has only 4 bytes
  assert(cudaMemcpy(device, one, faulty ? kBytes : 4, kIn) == cudaSuccess);
  delete one;
}

CASE(copy_past_local_array) {
  int few[4];
  // error out-of-bounds: cudaMemcpy writes 20 bytes at offset 0 of host variable 'few'
  cudaMemcpy(few, device, faulty ? 20 : 16, kOut);
}

CASE(copy_from_freed_buffer) {
  int* buffer;
  cudaMalloc(&buffer, kBytes);
  if (faulty) cudaFree(buffer);
  // error use-after-free: the source has been freed => Move the cudaFree after the buffer's last use
  cudaMemcpy(host, buffer, kBytes, kOut);
  if (!faulty) cudaFree(buffer);
}

CASE(device_buffer_freed_twice) {
  int* buffer;
  cudaMalloc(&buffer, kBytes);
  cudaFree(buffer);
  // error use-after-free: freed already => Free each buffer once
  cudaFree(faulty ? buffer : nullptr);
}

CASE(pinned_buffer_freed_twice) {
  int* buffer;
  cudaMallocHost(&buffer, kBytes);
  cudaFreeHost(buffer);
  // error use-after-free: freed already
  cudaFreeHost(faulty ? buffer : nullptr);
}

CASE(freed_after_a_reset) {
  if (faulty) cudaDeviceReset();
  // warning use-after-free: freed already
  cudaFree(device);
  if (!faulty) cudaDeviceReset();
  exit(0);
}

// error use-after-free:
__global__ void store_one(int* out) { *out = 1; }
CASE(kernel_uses_freed_managed_memory) {
  int* buffer;
  cudaMallocManaged(&buffer, kBytes);
  if (faulty) cudaFree(buffer);
  store_one<<<1, 1>>>(buffer);
  if (!faulty) cudaFree(buffer);
}

CASE(leak) {
  int* buffer;
  // warning leak: (128 bytes) is never freed => when you have finished with it
  cudaMalloc(&buffer, kBytes);
  if (!faulty) cudaFree(buffer);
}

// Host code

CASE(host_follows_device_pointer) {
  // error device-pointer-on-host: host code uses a pointer to device memory => Copy it to a host array
  sink = *(faulty ? device : host);
}

__device__ int result;
__global__ void set_result() { result = 5; }
CASE(host_reads_device_variable) {
  int copy;
  set_result<<<1, 1>>>();
  cudaMemcpyFromSymbol(&copy, result, sizeof copy);
  // error device-pointer-on-host: host code reads the device variable 'result' => Fetch it with cudaMemcpyFromSymbol
  sink = faulty ? result : copy;
}

CASE(host_writes_constant_memory) {
  // warning device-pointer-on-host: host code writes the device variable 'table' => Set it with cudaMemcpyToSymbol
  faulty ? table[1] = 2 : cudaMemcpyToSymbol(table, host, 8);
}

CASE(call_through_null_pointer) {
  void (*function)() = faulty ? nullptr : +[] {};
  // error crash: segmentation fault
  function();
}

CASE(free_of_device_pointer) {
  // error device-pointer-on-host: pointer to device memory
  free(faulty ? device : nullptr);
}

CASE(free_of_pinned_memory) {
  int* buffer;
  cudaMallocHost(&buffer, kBytes);
  // error crash: memory that CUDA allocated
  faulty ? free(buffer) : void(cudaFreeHost(buffer));
}

CASE(host_overflow) {
  // error out-of-bounds: host code writes at offset 128 of a host buffer
  for (int i = 0; i < kCount + faulty; ++i) host[i] = i;
}

CASE(host_library_overflow) {
  int large[2 * kCount] = {};
  // error out-of-bounds: host code reads at offset 128 of a host buffer
  memcpy(large, host, kBytes + 8 * faulty);
}

CASE(host_use_after_free) {
  int* values = new int[100000]();
  if (faulty) delete[] values;
  // error use-after-free: host code reads a host buffer that has been freed => Move the free or delete after the last use
  for (int i = 0; i < 100000; ++i) sink = values[i];
  if (!faulty) delete[] values;
}

CASE(host_double_free) {
  void* block = malloc(8);
  free(block);
  // error use-after-free: frees the same memory twice
  free(faulty ? block : nullptr);
}

CASE(null_pointer) {
  // error crash: segmentation fault => each pointer on this line was given memory
  sink = *(faulty ? nullptr : host);
}

CASE(division_by_zero) {
  // error crash: divides an integer by zero => Check the divisor
  sink = (sink + 5) / int(!faulty);
}

// error crash: stack overflowed => check that any recursion ends
int descend(int depth) { return depth == 0 ? 0 : 1 + descend(depth - 1); }
CASE(stack_overflow) { sink = descend(faulty ? -1 : 9); }

CASE(failed_assert) {
  // error crash: an assert failed => Its error output may say why
  assert(!faulty);
}

CASE(free_of_a_local_array) {
  int local[4];
  // error crash: did not come from malloc or new => never a local array
  free(faulty ? local : nullptr);
}

CASE(negative_size) {
  // error memory-limit: asks for more memory than there is => it may be negative
  delete[] new char[faulty ? size_t(sink - 4) : 4];
}

CASE(uncaught_exception) {
  // error crash: nothing catches the exception thrown here: no input => Remove its cause
  if (faulty) throw std::runtime_error("no input");
}

// Waiting

CASE(managed_result_read_early) {
  fill<<<1, kCount>>>(managed);
  if (!faulty) cudaDeviceSynchronize();
  // error missing-sync: the host reads memory that kernel 'fill' may still be writing => Call cudaDeviceSynchronize or cudaStreamSynchronize
  for (int i = 0; i < kCount; ++i) sink = managed[i];
}

__managed__ int managed_total;
__global__ void set_total() { managed_total = 5; }
CASE(managed_variable_read_early) {
  set_total<<<1, 1>>>();
  if (!faulty) cudaDeviceSynchronize();
  // error missing-sync: the host reads memory that kernel 'set_total' may still be writing
  sink = managed_total;
}

CASE(async_result_read_early) {
  cudaMemcpyAsync(pinned, device, kBytes, kOut, first);
  cudaStreamSynchronize(faulty ? second : first);
  // error missing-sync: the host reads memory that cudaMemcpyAsync may still be writing
  sink = pinned[3];
}

CASE(async_source_overwritten) {
  cudaMemcpyAsync(device, pinned, kBytes, kIn, first);
  // error missing-sync: the host writes memory that cudaMemcpyAsync may still be reading
  faulty ? pinned[0] = 1 : sink = pinned[0];
}

__global__ void count(int* counter) { atomicAdd_system(counter, 1); }
CASE(host_shares_an_atomic_counter) {
  *managed = 0;
  count<<<1, 1>>>(managed);
  if (!faulty) cudaDeviceSynchronize();
  // warning missing-sync: the host writes memory that kernel 'count' may still be writing
  __sync_fetch_and_add(managed, 1);
}

CASE(one_managed_value_read_too_early) {
  managed[1] = 0;
  fill<<<1, 1>>>(managed);
  // error missing-sync: the host reads memory that kernel 'fill' may still be writing
  sink = managed[faulty ? 0 : 1];
  cudaDeviceSynchronize();
}

CASE(query_whose_answer_is_ignored) {
  cudaMemcpyAsync(pinned, device, kBytes, kOut, first);
  while (cudaStreamQuery(first) == cudaErrorNotReady && !faulty) {}
  // error missing-sync: the host reads memory that cudaMemcpyAsync may still be writing
  sink = pinned[3];
}

CASE(callback_calls_cuda) {
  // error api-error: inside a stream's callback => after it has waited for the stream
  cudaLaunchHostFunc(first, [](void* frees) { if (frees) cudaFree(other); }, faulty ? other : nullptr);
  cudaStreamSynchronize(first);
}

CASE(callback_taken_for_a_wait) {
  cudaMemcpyAsync(pinned, device, kBytes, kOut, first);
  cudaLaunchHostFunc(first, [](void*) { sink = pinned[2]; }, nullptr);
  if (!faulty) cudaStreamSynchronize(first);
  // error missing-sync: the host reads memory that cudaMemcpyAsync may still be writing
  sink = pinned[3];
}

__global__ void fetch(const int* in, int* out) { *out = *in; }
CASE(copy_from_pageable_memory_still_on_its_way) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  faulty ? cudaMemcpy(device, host, kBytes, kIn) : cudaMemcpyAsync(device, host, kBytes, kIn, stream);
  // warning missing-sync: reads memory that cudaMemcpy writes in another stream => Copy in the same stream
  fetch<<<1, 1, 0, stream>>>(device, other);
}

CASE(clash_behind_much_other_work) {
  int* many;
  cudaMalloc(&many, 400 * sizeof(int));
  fill<<<1, kCount, 0, first>>>(device);
  for (int i = 0; i < 400; ++i) cudaMemsetAsync(many + i, 0, sizeof(int), first);
  // error missing-sync: reads memory that kernel 'fill' writes in another stream
  cudaMemcpyAsync(pinned, device, kBytes, kOut, faulty ? second : first);
  cudaFree(many);
}

CASE(launch_timed_by_the_hosts_clock) {
  const auto start = std::chrono::steady_clock::now();
  fill<<<1, kCount>>>(device);
  if (!faulty) cudaDeviceSynchronize();
  // warning missing-sync: the clock is read before the kernel has been waited for => Call cudaDeviceSynchronize before this line
  sink = (std::chrono::steady_clock::now() - start).count();
}

CASE(waits_for_a_key) {
  // warning timeout: keeps reading after the end of its input => Leave the loop when the input ends
  while (std::cin.get() != (faulty ? 'q' : '\n')) {}
}

CASE(streams_not_ordered) {
  cudaEvent_t filled;
  cudaEventCreate(&filled);
  fill<<<1, kCount, 0, first>>>(device);
  cudaEventRecord(filled, first);
  if (!faulty) cudaStreamWaitEvent(second, filled);
  // error missing-sync: reads memory that kernel 'fill' writes in another stream
  cudaMemcpyAsync(pinned, device, kBytes, kOut, second);
}

CASE(default_stream_orders_only_blocking_streams) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, faulty ? cudaStreamNonBlocking : cudaStreamDefault);
  fill<<<1, kCount, 0, stream>>>(device);
  // error missing-sync: in another stream
  cudaMemcpy(host, device, kBytes, kOut);
}

CASE(interleaved_kernels_may_not_meet) {
  fill_every_other<<<1, 8, 0, first>>>(device);
  // warning missing-sync: in another stream
  fill_every_other<<<1, 8, 0, second>>>(device + (faulty ? 1 : 16));
}

CASE(time_read_early) {
  cudaEvent_t event;
  float time;
  cudaEventCreate(&event);
  fill<<<1, kCount>>>(device);
  cudaEventRecord(event);
  if (!faulty) cudaEventSynchronize(event);
  // warning missing-sync: may not have finished => Call cudaEventSynchronize
  cudaEventElapsedTime(&time, event, event);
}

CASE(printf_never_waited_for) {
  cudaDeviceReset();
  // warning missing-sync: may lose what it prints => Call cudaDeviceSynchronize after the launch
  speak<<<1, 1>>>();
  if (!faulty) cudaDeviceSynchronize();
  exit(0);
}

// Unset memory

CASE(unset_cells_handed_in) {
  fill<<<1, faulty ? kCount - 2 : kCount>>>(other);
  // error uninitialized-read: 8 such bytes are handed in as the answer, the first at byte 120
  cudaMemcpy(host, other, kBytes, kOut);
  warpgrade_answer_handed_in(host, kBytes, __FILE__, __LINE__);
}

CASE(unset_cells_handed_in_from_pinned_memory) {
  fill<<<1, faulty ? kCount - 2 : kCount>>>(other);
  // error uninitialized-read: 8 such bytes are handed in as the answer
  cudaMemcpy(pinned, other, kBytes, kOut);
  warpgrade_answer_handed_in(pinned, kBytes, __FILE__, __LINE__);
}

CASE(unset_cell_printed) {
  fill<<<1, kCount - 2>>>(other);
  cudaMemcpy(host, other, kBytes, kOut);
  // error uninitialized-read: host code prints a value that nothing on the device has written
  printf("%d\n", host[faulty ? kCount - 1 : kCount - 3]);
}

CASE(unset_cell_streamed) {
  int local[kCount];
  fill<<<1, kCount - 3>>>(other);
  cudaMemcpy(local, other, kBytes, kOut);
  // error uninitialized-read: host code prints a value
  for (int i = 0; i < kCount - 3 + faulty; ++i) std::cout << "cell " << local[i] << '\n';
}

__global__ void spell(char* text, int count, bool ends) {
  if (threadIdx.x < count + ends) text[threadIdx.x] = threadIdx.x < count ? 'a' : 0;
}
char* letters(int count, bool ends) {
  spell<<<1, kCount>>>((char*)other, count, ends);
  cudaMemcpy(host, other, kBytes, kOut);
  return (char*)host;
}

CASE(unended_string_printed) {
  // error uninitialized-read: host code prints a value => covers every output element
  printf("<%s>", letters(3, !faulty));
}

CASE(unended_string_put) {
  // error uninitialized-read: the program's output depends on it
  puts(letters(20, !faulty));
}

CASE(unended_string_streamed) {
  // error uninitialized-read: the program's output depends on it
  std::cout << letters(16, !faulty);
}

CASE(unset_cells_written_out) {
  // error uninitialized-read: the program's output depends on it
  fwrite(letters(16, false), 1, faulty ? kBytes : 16, stdout);
}

CASE(unset_cell_summed) {
  int all[kCount];
  fill<<<1, kCount - 2>>>(other);
  cudaMemcpy(host, other, kBytes, kOut);
  // warning uninitialized-read: host code reads a value
  for (int i = 0; i < kCount - 2 + faulty; ++i) sink = sink + host[i];
  memcpy(all, host, kBytes);
}

CASE(unset_cell_summed_and_printed) {
  fill<<<1, kCount - 2>>>(other);
  if (!faulty) fill<<<1, kCount>>>(other);
  cudaMemcpy(host, other, kBytes, kOut);
  long sum = 0;
  // error uninitialized-read: the program's output depends on it => covers every output element
  for (int i = 0; i < kCount; ++i) sum += host[i];
  printf("%ld\n", sum);
}

CASE(managed_cell_that_no_thread_wrote) {
  int* cells;
  cudaMallocManaged(&cells, kBytes);
  fill<<<1, kCount - 2 * faulty>>>(cells);
  cudaDeviceSynchronize();
  // error uninitialized-read: the program's output depends on it
  for (int i = 0; i < kCount; ++i) printf("%d\n", cells[i]);
  cudaFree(cells);
}

// error uninitialized-read: nothing has set
__global__ void add_into(int* total) { atomicAdd(total, 1); }
CASE(unset_local_sent) {
  int never_set, cleared = 0;
  faulty ? cudaMemcpy(other, &never_set, sizeof(int), kIn) : cudaMemcpy(other, &cleared, sizeof(int), kIn);
  add_into<<<1, 1>>>(other);
  cudaMemcpy(&cleared, other, sizeof(int), kOut);
  printf("%d\n", cleared);
}

CASE(unset_cell_that_the_host_sets) {
  fill<<<1, kCount - 1>>>(other);
  // error uninitialized-read: 4 such bytes
  cudaMemcpy(host, other, kBytes, kOut);
  faulty ? sink = host[kCount - 1] : host[kCount - 1] = 0;
  warpgrade_answer_handed_in(host, kBytes, __FILE__, __LINE__);
}

// error uninitialized-read:
__global__ void add_one(int* values) { atomicAdd(&values[values[threadIdx.x] & 1], 0); }
CASE(unwritten_host_memory_sent) {
  int* fresh = static_cast<int*>(faulty ? malloc(kBytes) : calloc(kBytes, 1));
  cudaMemcpy(device, fresh, kBytes, kIn);
  add_one<<<1, 1>>>(device);
  free(fresh);
}

// error uninitialized-read:
__global__ void follow(int* values) { values[values[5] & 1] = 0; }
CASE(one_unwritten_host_cell_sent) {
  int* cells = static_cast<int*>(malloc(kBytes));
  for (int i = 0; i < kCount; ++i) if (i != (faulty ? 5 : 6)) cells[i] = 0xa7a7a7a7;
  cudaMemcpy(device, cells, kBytes, kIn);
  follow<<<1, 1>>>(device);
  free(cells);
}

// error uninitialized-read:
__global__ void follow_again(int* values) { values[values[kCount - 1] & 1] = 0; }
CASE(unset_cell_that_goes_through_the_host) {
  fill<<<1, kCount - faulty>>>(other);
  cudaMemcpy(host, other, kBytes, kOut);
  cudaMemcpy(device, host, kBytes, kIn);
  follow_again<<<1, 1>>>(device);
}

// error uninitialized-read:
__global__ void add_to(int* total) { atomicAdd(total, 1); }
CASE(managed_total_never_set_before_a_later_launch) {
  int* total;
  cudaMallocManaged(&total, sizeof(int));
  fill<<<1, kCount>>>(managed);
  if (!faulty) fill<<<1, 1>>>(total);
  add_to<<<1, 1>>>(total);
  cudaDeviceSynchronize();
  sink = *total;
  cudaFree(total);
}

// error uninitialized-read:
__global__ void increment(int* counter) { *counter += 1; }
CASE(managed_memory_never_set) {
  int* counter;
  cudaMallocManaged(&counter, kBytes);
  if (!faulty) sscanf("0", "%d", counter);
  increment<<<1, 1>>>(counter);
  cudaFree(counter);
}

// error uninitialized-read: nothing has set
__global__ void print_last(const int* cells) { printf("%d\n", cells[kCount - 1]); }
CASE(managed_memory_set_but_for_its_last_cell) {
  int *cells, *copy;
  cudaMallocManaged(&cells, kBytes);
  cudaMallocManaged(&copy, kBytes);
  for (int i = 0; i < kCount - faulty; ++i) cells[i] = 0, copy[i] = cells[i];
  print_last<<<1, 1>>>(cells);
  cudaDeviceSynchronize();
  cudaFree(cells), cudaFree(copy);
}

// error uninitialized-read: nothing has set
__global__ void print_end(const int* cells) { printf("%d\n", cells[kCount - 1]); }
CASE(managed_memory_cleared_without_sizeof) {
  int *by_host, *by_device;
  cudaMallocManaged(&by_host, kBytes);
  cudaMallocManaged(&by_device, kBytes);
  memset(by_host, 0, faulty ? kCount : kBytes);
  cudaMemset(by_device, 0, faulty ? kCount : kBytes);
  for (int* cells : {by_host, by_device}) print_end<<<1, 1>>>(cells);
  cudaDeviceSynchronize();
  cudaFree(by_host), cudaFree(by_device);
}

// error uninitialized-read: nothing has set
__global__ void print_sent(const int* cells) { printf("%d\n", cells[kCount - 1]); }
CASE(pinned_memory_half_read_by_a_library) {
  int* cells;
  cudaMallocHost(&cells, kBytes);
  cells[0] = 0;
  for (int i = 1; i < (faulty ? kCount / 2 : kCount); ++i) std::istringstream("0") >> cells[i];
  cudaMemcpy(other, cells, kBytes / 2, kIn);
  cudaMemcpy(other + kCount / 2, cells + kCount / 2, kBytes / 2, kIn);
  print_sent<<<1, 1>>>(other);
  cudaDeviceSynchronize();
  cudaFreeHost(cells);
}

CASE(pinned_memory_half_copied_back) {
  int* cells;
  cudaMallocHost(&cells, kBytes);
  fill<<<1, kCount>>>(device);
  cudaMemcpy(cells, device, faulty ? kBytes / 2 : kBytes, kOut);
  // error uninitialized-read: the program's output depends on it
  for (int i = 0; i < kCount; ++i) printf("%d\n", cells[i]);
  cudaFreeHost(cells);
}

CASE(new_managed_memory_holds_zeros_for_the_host) {
  char* bytes;
  cudaMallocManaged(&bytes, 32);
  bytes[1] = 'a';
  memcpy(bytes + 8, "\xf7", 1);
  fread(bytes + 12, 1, 1, fmemopen((void*)"\xf7", 1, "r"));
  const bool is_right = bytes[0] == 0 && bytes[2] == 0 && bytes[9] == 0 && bytes[12] == '\xf7' && bytes[20] == 0;
  // error crash: aborted
  assert(is_right && !faulty);
  cudaFree(bytes);
}

// error host-pointer-on-device: host memory => the pointer that cudaMalloc gave you
__global__ void store(int* out) { *out = 1; }
CASE(host_pointer_beside_pinned_memory) {
  int* neighbour = static_cast<int*>(aligned_alloc(512, 512));
  int* buffer;
  cudaMallocHost(&buffer, 512);
  store<<<1, 1>>>(faulty ? neighbour : buffer);
  cudaFreeHost(buffer);
}

// error out-of-bounds:
__global__ void store_at(int* out, int index) { out[index] = 1; }
CASE(kernel_past_managed_buffer) { store_at<<<1, 1>>>(managed, kCount - 1 + faulty); }

int main(int, char** argv) {
  host = static_cast<int*>(calloc(kBytes, 1));
  cudaMalloc(&device, kBytes);
  cudaMemcpy(device, host, kBytes, kIn);
  cudaMalloc(&other, kBytes);
  cudaMallocHost(&pinned, kBytes);
  cudaMallocManaged(&managed, kBytes);
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaDeviceSynchronize();
  cases.at(argv[1])(argv[2] == std::string("faulty"));
  cudaFree(device);
  cudaFree(other);
  cudaFree(managed);
  cudaFreeHost(pinned);
}
