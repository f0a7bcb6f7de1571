// Faults that take two devices, each with its correct twin, as support/fault_cases.h reads them.
// clang-format off

#include <cassert>
#include <thread>

#include "case_table.cuh"

int* cell[2];
cudaStream_t stream[2];
cudaEvent_t event[2];

__constant__ int addend = 1;

__global__ void add(int* to) { *to += addend; }

int value_of(int device) {
  int value;
  cudaMemcpy(&value, cell[device], sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

CASE(third_device) {
  int count, current;
  cudaGetDeviceCount(&count);
  // error api-error: there is no device 2 => here, 2
  cudaSetDevice(count - 1 + faulty);
  std::thread([&] { cudaGetDevice(&current); }).join();
  assert(current == 0);
}

CASE(memory_of_the_other_device) {
  if (!faulty) cudaDeviceEnablePeerAccess(1, 0);
  // error bad-launch: runs on device 0 and uses memory of device 1 => cudaDeviceEnablePeerAccess
  add<<<1, 1>>>(cell[1]);
  assert(cudaDeviceSynchronize() == (faulty ? cudaErrorIllegalAddress : cudaSuccess));
}

CASE(peer_access_goes_one_way) {
  cudaDeviceEnablePeerAccess(1, 0);
  cudaSetDevice(1);
  if (!faulty) cudaDeviceEnablePeerAccess(0, 0);
  // error bad-launch: runs on device 1 and uses memory of device 0
  add<<<1, 1>>>(cell[0]);
  cudaDeviceSynchronize();
}

CASE(own_peer) {
  cudaSetDevice(faulty);
  // error api-error: device 1 is the current one => for the device that needs access
  cudaDeviceEnablePeerAccess(1, 0);
}

CASE(peer_enabled_twice) {
  // warning api-error: already => Enable access once
  for (int i = 0; i <= faulty; ++i) cudaDeviceEnablePeerAccess(1, 0);
}

CASE(stream_of_the_other_device) {
  if (!faulty) cudaSetDevice(1);
  // error api-error: the stream belongs to device 1, but device 0 is the current one => again before each launch
  add<<<1, 1, 0, stream[1]>>>(cell[1]);
}

CASE(event_of_the_other_device) {
  // error api-error: the event and the stream belong to different devices => Create a set for each device
  cudaEventRecord(event[!faulty], stream[1]);
}

CASE(waiting_for_the_current_device_only) {
  int* managed;
  cudaMallocManaged(&managed, sizeof(int));
  *managed = 4;
  cudaSetDevice(1);
  add<<<1, 1>>>(managed);
  cudaSetDevice(!faulty);
  cudaDeviceSynchronize();
  // error missing-sync:
  assert(*managed == 5);
  cudaFree(managed);
}

CASE(default_streams_are_not_ordered) {
  add<<<1, 1>>>(cell[0]);
  cudaEventRecord(event[0]);
  cudaSetDevice(1);
  if (!faulty) cudaStreamWaitEvent(stream[1], event[0]);
  // error missing-sync: on another device => cudaStreamWaitEvent
  cudaMemcpyPeerAsync(cell[1], 1, cell[0], 0, sizeof(int), stream[1]);
}

CASE(a_plain_copy_orders_both_devices) {
  add<<<1, 1, 0, stream[0]>>>(cell[0]);
  cudaSetDevice(1);
  // error out-of-bounds: it writes 8 bytes
  cudaMemcpyPeer(cell[1], 1, cell[0], 0, sizeof(int) << faulty);
  add<<<1, 1, 0, stream[1]>>>(cell[1]);
  cudaSetDevice(0);
  add<<<1, 1, 0, stream[0]>>>(cell[0]);
  assert(faulty || (value_of(0) == 2 && value_of(1) == 2));
}

CASE(each_device_has_its_own_variables_and_memory) {
  const int seven = 7;
  size_t before, after, total;
  cudaMemGetInfo(&before, &total);
  cudaSetDevice(1);
  cudaMemcpyToSymbol(addend, &seven, sizeof seven);
  add<<<1, 1>>>(cell[1]);
  int* more;
  // warning leak:
  cudaMalloc(&more, 1 << 20);
  cudaSetDevice(0);
  add<<<1, 1>>>(cell[0]);
  cudaMemGetInfo(&after, &total);
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, more);
  assert(value_of(0) == 1 && value_of(1) == 7 && before - after < 1024 && attributes.device == 1);
  if (!faulty) cudaFree(more);
}

CASE(a_reset_ends_only_its_own_device) {
  const int seven = 7;
  cudaMemcpyToSymbol(addend, &seven, sizeof seven);
  cudaSetDevice(1);
  cudaDeviceReset();
  cudaSetDevice(0);
  add<<<1, 1>>>(cell[0]);
  int value = 7;
  // error use-after-free: the source has been freed
  cudaMemcpy(&value, cell[faulty], sizeof value, cudaMemcpyDeviceToHost);
  assert(value == 7);
  cell[1] = nullptr;
}

int main(int, char** argv) {
  for (int device : {1, 0}) {
    cudaSetDevice(device);
    cudaMalloc(&cell[device], sizeof(int));
    cudaMemset(cell[device], 0, sizeof(int));
    cudaStreamCreate(&stream[device]);
    cudaEventCreate(&event[device]);
    cudaDeviceSynchronize();
  }
  cases.at(argv[1])(argv[2] == std::string("faulty"));
  for (int* each : cell) cudaFree(each);
}
