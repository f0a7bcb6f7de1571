// Faults in kernels, each with its correct twin, in the form that support/fault_cases.h reads.
// clang-format off

// What the compiler can see would be reported for every case.
#pragma clang diagnostic ignored "-Wuninitialized"
#pragma clang diagnostic ignored "-Wsometimes-uninitialized"
#pragma clang diagnostic ignored "-Wformat"
#pragma clang diagnostic ignored "-Wformat-insufficient-args"

#include <cassert>
#include <cstdio>
#include <map>
#include <string>

std::map<std::string, void (*)(bool)> cases;

constexpr int kThreads = 128;
constexpr int kCount = 2 * kThreads;
constexpr unsigned kAll = 0xffffffff;

struct Buffers {
  int* in;     // 0, 1, 2 and so on
  int* out;    // zeros
  int* unset;
  int* host;
  int* freed;
} buffers;

#define CASE(name, blocks) \
  __global__ void name(Buffers, bool); \
  const bool name##_added = (cases[#name] = [](bool faulty) { name<<<blocks, kThreads, 16>>>(buffers, faulty); }); \
  __global__ void name(Buffers b, bool faulty)

#define T threadIdx.x

// Races in shared memory

CASE(read_before_barrier, 1) {
  __shared__ int s[kThreads];
  s[T] = 0;
  __syncthreads();
  s[T] = T;
  if (!faulty) __syncthreads();
  // error shared-race: of shared array 's', and thread => Put __syncthreads() between
  b.out[T] = s[(T + 32) % kThreads];
}

CASE(whole_warps_write_one_run, 1) {
  __shared__ int s[kThreads];
  // error shared-race: thread 32 writes element 0
  s[faulty ? T % 32 : T] = T;
}

CASE(runs_of_two_warps_overlap_by_one, 1) {
  __shared__ int s[kThreads];
  // error shared-race: thread 32 writes element 31
  s[T - (faulty && T >= 32)] = T;
}

CASE(overwritten_while_read, 1) {
  __shared__ int s[kThreads];
  s[T] = T;
  __syncthreads();
  b.out[T] = s[T % 32 + 96];
  if (!faulty) __syncthreads();
  // error shared-race: thread 96 writes element 96
  s[T] = 1;
}

CASE(overwritten_with_what_was_there, 1) {
  __shared__ int s[kThreads];
  s[T] = 1;
  __syncthreads();
  b.out[T] = s[T % 32 + 96];
  if (!faulty) __syncthreads();
  // error shared-race: nothing decides which comes first
  s[T] = 1;
}

CASE(lanes_of_one_warp, 1) {
  __shared__ int s[kThreads];
  s[T] = T;
  if (!faulty) __syncwarp();
  // error shared-race: thread 1 of the same warp writes it
  b.out[T] = s[T ^ 1];
}

CASE(warp_barrier_for_the_wrong_half, 1) {
  __shared__ int s[kThreads];
  s[T] = T;
  __syncwarp(T % 32 < 16 ? 0xffff : 0xffff0000);
  // error shared-race: thread 16 of the same warp
  b.out[T] = s[T ^ (faulty ? 16 : 8)];
}

CASE(atomic_before_the_clear, 1) {
  __shared__ int total;
  if (T == 0) total = 0;
  if (!faulty) __syncthreads();
  // error shared-race: atomically updates element 0 of shared array 'total'
  atomicAdd(&total, 1);
}

CASE(bytes_of_one_word, 1) {
  __shared__ char s[kThreads];
  // error shared-race: thread 1 writes element 0
  s[faulty ? T / 2 : T] = T;
}

CASE(half_of_a_wide_store, 1) {
  __shared__ int4 s[kThreads];
  s[T] = make_int4(1, 2, 3, 4);
  if (!faulty) __syncthreads();
  // error shared-race: of shared array 's'
  b.out[T] = s[T ^ 1].w;
}

CASE(everyone_writes_the_same, 1) {
  __shared__ int size;
  // warning shared-race: the value written is the same => one thread could do the write
  if (faulty || T == 0) size = 7;
  __syncthreads();
  b.out[T] = size;
}

CASE(volatile_last_warp, 1) {
  __shared__ int s[kThreads];
  volatile int* v = s;
  s[T] = T;
  __syncthreads();
  if (T >= 32) return;
  for (int step = 32; step > 0; step /= 2) {
    // warning warp-synchronous: only the warp running in step
    const int sum = v[T] + v[T + step]; if (!faulty) __syncwarp(); v[T] = sum;
    if (!faulty) __syncwarp();
  }
  assert(T != 0 || v[0] == 63 * 32);
}

// Races in global memory

CASE(blocks_add_without_atomic, 2) {
  // error global-race: thread 0 of block 0 writes it => atomicAdd
  if (faulty) b.out[T] += 1 + T + blockIdx.x; else atomicAdd(&b.out[T], 1);
}

CASE(block_atomics_from_two_blocks, 2) {
  // error global-race: of block 0 atomically updates it
  atomicAdd_block(&b.out[faulty ? 0 : blockIdx.x], 1);
}

CASE(block_atomic_beside_a_device_one, 2) {
  if (blockIdx.x == 0) atomicAdd_block(&b.out[!faulty], 1);
  // error global-race: of block 0 atomically updates it
  if (blockIdx.x == 1 || !faulty) atomicAdd(&b.out[0], 1);
}

CASE(barrier_does_not_reach_blocks, 2) {
  // error global-race: of block 0 reads it
  b.out[blockIdx.x * kThreads + T] = 1;
  __syncthreads();
  if (blockIdx.x == 0) b.in[T] = b.out[faulty * kThreads + (T ^ 64)];
}

CASE(test_then_add, 2) {
  // error global-race: atomically updates
  if (!faulty || b.out[0] < 1000) atomicAdd(&b.out[0], 1);
}

CASE(look_then_decide_atomically, 2) {
  // warning global-race: atomically updates => what the atomic returns has the last word
  if (!faulty || b.out[0] < 9) if (atomicAdd(&b.out[0], 1) >= 9) atomicMin(&b.out[0], 9);
}

CASE(clamp_beside_atomics, 2) {
  // error global-race: thread 31 of the same warp atomically updates it
  if (atomicAdd(&b.out[0], 1) == 0) faulty ? b.out[0] = 9 : atomicExch(&b.out[0], 9);
}

CASE(flag_without_fence, 2) {
  if (T != 0) return;
  if (blockIdx.x == 1) {
    b.out[1] = 5;
    if (!faulty) __threadfence();
    atomicExch(&b.out[0], 1);
    return;
  }
  while (atomicAdd(&b.out[0], 0) == 0) {}
  __threadfence();
  // error global-race: thread 0 of block 1 writes it => before releasing or setting it
  assert(b.out[1] == 5);
}

CASE(fence_for_the_block_only, 2) {
  if (T != 0) return;
  b.out[1 + blockIdx.x] = 5;
  faulty ? __threadfence_block() : __threadfence();
  // error global-race: thread 0 of block 0 writes it
  if (atomicAdd(&b.out[0], 1) == 1) __threadfence(), b.in[0] = b.out[1] + b.out[2];
}

CASE(a_lock_for_each_block, 2) {
  int* lock = &b.out[faulty ? blockIdx.x : 0];
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  // error global-race: of block 0
  b.out[9] += 1;
  __threadfence();
  atomicExch(lock, 0);
}

// Bad addresses

CASE(one_past_the_end, 2) {
  // error out-of-bounds: writes element 256 of the device buffer allocated on line
  b.out[blockIdx.x * kThreads + T + faulty] = 1;
}

CASE(unused_load_before_its_guard, 1) {
  // error out-of-bounds: reads element -1
  const int left = b.in[int(T) - faulty];
  if (T > 0) b.out[T] = left;
}

CASE(unsigned_index_wraps, 1) {
  // error out-of-bounds: reads element 4294967295 of the device buffer => The index is negative
  b.out[T] = b.in[T - faulty];
}

CASE(into_the_next_shared_array, 1) {
  __shared__ int first[kThreads], second[kThreads];
  second[T] = 0;
  // error out-of-bounds: element 128 of shared array 'first', which holds 128 elements
  first[T + faulty] = 1;
}

CASE(dynamic_shared_too_small, 1) {
  extern __shared__ int dynamic[];
  // error out-of-bounds: element 4 of dynamic shared memory => third value
  if (T < 4 + faulty) dynamic[T] = 1;
}

__constant__ int table[4];

CASE(past_a_constant_table, 1) {
  // error out-of-bounds: element 4 of __constant__ variable 'table'
  b.out[T] = table[T % (4 + faulty)];
}

CASE(past_a_local_array, 1) {
  int own[8] = {};
  // error out-of-bounds: element 8 of a local array that holds 8 elements
  own[b.in[T % (8 + faulty)]] = 1;
  b.out[T] = own[b.in[3]];
}

CASE(far_outside_shared_memory, 1) {
  __shared__ int s[kThreads];
  // error out-of-bounds: shared => index
  s[T + faulty * (1 << 24)] = 1;
}

CASE(null_pointer, 1) {
  // error out-of-bounds: writes through a null pointer => cudaMalloc was called for this pointer
  (faulty ? nullptr : b.out)[T] = 1;
}

CASE(host_pointer, 1) {
  // error host-pointer-on-device: reads host memory => Set that member
  b.out[T] = (faulty ? b.host : b.in)[T];
}

CASE(freed_buffer, 1) {
  // error use-after-free: after it was freed => only after the last kernel
  b.out[T] = (faulty ? b.freed : b.in)[T];
}

CASE(odd_vector_address, 1) {
  // error misaligned: not a multiple of 16 => a multiple of that type's size
  const int4 four = *reinterpret_cast<int4*>(b.in + 4 + faulty);
  b.out[T] = four.x;
}

CASE(odd_address_at_the_very_end, 1) {
  // error misaligned: not a multiple of 4
  b.out[T] = *reinterpret_cast<int*>(reinterpret_cast<char*>(b.in + kCount - 1) + faulty);
}

CASE(fault_inside_a_standard_header, 1) {
  // error out-of-bounds: reads element 256
  b.out[T] = std::min(b.in[T + 128 + faulty], 3);
}

// Unset values

CASE(adds_into_unset_memory, 1) {
  // error uninitialized-read: nothing has set, and the value goes into the results => cudaMemset
  b.out[T] = atomicAdd(&(faulty ? b.unset : b.in)[T], 1);
}

CASE(unset_value_passes_through_shared, 1) {
  __shared__ int s[kThreads];
  // error uninitialized-read: goes into the results on line
  s[T] = b.unset[T];
  __syncthreads();
  const int value = s[T ^ 1] * 3;
  b.out[T] = faulty ? value : 0;
}

CASE(unset_shared_decides_a_branch, 1) {
  __shared__ int s[kThreads];
  if (!faulty || T < 100) s[T] = 1;
  // error uninitialized-read: shared array 's' that nothing has set, and the value decides a branch
  if (s[T] > 0) b.out[T] = 1;
}

CASE(unset_index, 1) {
  // error uninitialized-read: is used in an address
  b.out[T] = b.in[(faulty ? b.unset : b.in)[T]];
}

CASE(sum_without_a_first_value, 1) {
  // error uninitialized-read: a variable declared here
  float sum;
  if (!faulty) sum = 0;
  for (int i = 0; i < b.in[5]; ++i) sum += b.in[i];
  b.out[T] = sum;
}

CASE(unset_lane_is_shuffled, 1) {
  // error uninitialized-read: a variable declared here
  int value;
  if (T % 32 == 0) value = 1;
  b.out[T] = __shfl_sync(kAll, value, faulty);
}

CASE(shuffle_from_an_exited_lane, 1) {
  if (T >= 16) return;
  // warning warp-synchronous: a lane that does not take part
  b.out[T] = b.in[T] + __shfl_xor_sync(kAll, b.in[T], faulty ? 16 : 8);
}

// Barriers and endless waits

CASE(two_barriers, 1) {
  if (!faulty || T < 64) {
    __syncthreads();
  } else {
    // error divergent-barrier: while others wait at the one on line
    __syncthreads();
  }
}

CASE(barrier_in_a_branch, 1) {
  // error divergent-barrier: skip this barrier and go on
  if (!faulty || T % 2 == 0) __syncthreads();
  b.out[T] = 1;
}

CASE(return_before_a_barrier, 1) {
  if (faulty && T >= 100) {
    b.out[T] = -1;
    return;
  }
  // warning divergent-barrier: return without reaching this barrier
  __syncthreads();
  b.out[T] = 1;
}

CASE(lane_outside_its_mask, 1) {
  // error divergent-barrier: lane 16 makes this warp-level call, but its mask 0x0000ffff
  if (T < 16 + faulty) __syncwarp(0xffff);
}

CASE(mask_names_absent_lanes, 1) {
  // error divergent-barrier: lanes (0xffff0000) that never reach it
  if (T < 16) b.out[T] = __any_sync(faulty ? kAll : 0xffff, T);
  __syncthreads();
}

CASE(lock_never_released, 2) {
  // error deadlock: no running thread will ever write => the lock is released
  while (atomicCAS(&b.out[0], 0, 1) != 0) {}
  if (!faulty) atomicExch(&b.out[0], 0);
}

CASE(endless_loop, 1) {
  // error timeout: this loop never ends => step
  for (int i = 0; i < 9; i += b.in[!faulty]) {}
}

CASE(failed_assertion, 1) {
  // error crash: the assertion `T != 5 || !faulty` failed => why the condition is false
  assert(T != 5 || !faulty);
}

__device__ __noinline__ int descend(int depth, int step) {
  // error crash: nest too deeply
  return depth == 0 ? 1 : 7 % (descend(depth - step, step) + 1) + 1;
}

CASE(endless_recursion, 1) { b.out[T] = descend(9, faulty ? 2 : 1); }

CASE(trap, 1) {
  // error crash: executes a trap => Check the pointers and conditions
  if (b.in[T] > (faulty ? 5 : kThreads)) __trap();
}

CASE(unknown_instruction, 1) {
  // error unsupported: the PTX instruction 'pmevent'
  if (faulty) asm volatile("pmevent 1;");
}

int main(int, char** argv) {
  static int values[kCount];
  for (int i = 0; i < kCount; ++i) values[i] = i;
  for (int** buffer : {&buffers.in, &buffers.out, &buffers.unset, &buffers.freed}) cudaMalloc(buffer, sizeof values);
  cudaMemcpy(buffers.in, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemset(buffers.out, 0, sizeof values);
  cudaFree(buffers.freed);
  buffers.host = values;
  cases.at(argv[1])(argv[2] == std::string("faulty"));
  if (cudaMemcpy(values, buffers.out, sizeof values, cudaMemcpyDeviceToHost) == cudaSuccess) printf("%d %d\n", values[0], values[1]);
  cudaDeviceReset();
}
