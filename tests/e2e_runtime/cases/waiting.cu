// Waiting
// clang-format off
#include "case.cuh"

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
