// Unset memory
// clang-format off
#include "case.cuh"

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

CASE(only_the_first_quarter_is_fetched) {
  fill<<<1, kCount>>>(device);
  // warning api-error: copies back only the first 32 bytes of 128
  for (int i = faulty ? 0 : 3; i >= 0; --i) cudaMemcpy(host + 8 * i, device + 8 * i, 32, kOut);
}

CASE(rows_are_copied_with_their_width_in_elements) {
  int *fresh, zeros[kCount] = {};
  cudaMalloc(&fresh, kBytes);
  // error uninitialized-read: sets only the first 8 bytes of each row => The size is in bytes
  cudaMemcpy2D(fresh, 32, zeros, 32, faulty ? 8 : 32, 4, kIn);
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

CASE(memset_with_size_and_value_swapped) {
  int* fresh;
  cudaMalloc(&fresh, kBytes);
  // error uninitialized-read: sets only the first 0 bytes => The size comes last
  faulty ? cudaMemset(fresh, 4096, 0) : cudaMemset(fresh, 0, kBytes);
  look_up<<<1, kCount>>>(device, fresh);
  cudaFree(fresh);
}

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
