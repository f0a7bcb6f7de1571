// Bounds and lifetimes
// clang-format off
#include "case.cuh"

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
