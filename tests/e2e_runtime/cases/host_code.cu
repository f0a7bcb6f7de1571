// Host code
// clang-format off
#include "case.cuh"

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
