// Refused calls
// clang-format off
#include "case.cuh"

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
