// Correct kernels that a careless checker would accuse, or a careless scheduler would hang on.
// clang-format off

#include <cassert>
#include <cstdio>

constexpr unsigned kAll = 0xffffffff;

__global__ void lock_between_all_threads(int* out) {
  for (bool done = false; !done;) {
    if (atomicCAS(&out[1], 0, 1) != 0) continue;
    __threadfence();
    out[0] += 1;
    __threadfence();
    atomicExch(&out[1], 0);
    done = true;
  }
}

__global__ void lock_in_shared_memory(int* out) {
  __shared__ int lock, total;
  if (threadIdx.x == 0) lock = total = 0;
  __syncthreads();
  while (atomicExch(&lock, 1) != 0) {}
  __threadfence_block();
  total += 1;
  __threadfence_block();
  atomicExch(&lock, 0);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(out, total);
}

__global__ void last_block_sums(int* out) {
  __shared__ bool is_last;
  out[2 + blockIdx.x * blockDim.x + threadIdx.x] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicAdd(&out[1], 1) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  __threadfence();
  if (threadIdx.x == 0) out[1] = 0;
  for (int block = 0; block < gridDim.x; ++block) atomicAdd(out, out[2 + block * blockDim.x + threadIdx.x]);
}

// Each block waits for the next, which starts later, and then reads what the last one wrote.
__global__ void chain_of_flags(int* out) {
  volatile int* flags = out + 2;
  const bool is_last = blockIdx.x == gridDim.x - 1;
  if (threadIdx.x == 0 && is_last) out[1] = 1;
  if (threadIdx.x == 0 && !is_last) while (flags[blockIdx.x + 1] == 0) {}
  __threadfence();
  __syncthreads();
  atomicAdd(out, out[1]);
  __threadfence();
  if (threadIdx.x == 0) flags[blockIdx.x] = 1;
}

__global__ void barrier_over_the_grid(int* out) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  out[2 + thread] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(&out[1], 1);
    while (atomicAdd(&out[1], 0) < gridDim.x) {}
    __threadfence();
  }
  __syncthreads();
  atomicAdd(out, out[2 + (thread + 100) % (gridDim.x * blockDim.x)]);
}

// The writer reaches only its own block. Another thread there passes the parcel on.
__global__ void handover_through_a_third_thread(int* out) {
  if (blockIdx.x == 0 && threadIdx.x == 63) {
    out[1] = 1;
    __threadfence_block();
    atomicExch(&out[2], 1);
  }
  const int awaited = blockIdx.x == 0 ? 2 : 3;
  if (threadIdx.x == 0) {
    while (atomicAdd(&out[awaited], 0) == 0) {}
    __threadfence();
    if (blockIdx.x == 0) atomicExch(&out[3], 1);
  }
  __syncthreads();
  atomicAdd(out, out[1]);
}

struct Bits { unsigned low : 3, high : 9; };
struct Grid { int cells[3][4]; float4 spare; };
__device__ __noinline__ int sum_of(const int* first, const int* end) { int sum = 0; while (end != first) sum += *--end; return sum; }

__global__ void locals_used_to_their_ends(int* out) {
  Grid grid;
  int other[5];
  Bits bits;
  bits.low = 1;
  for (int i = 0; i < 12; ++i) grid.cells[0][i] = 1;
  for (int i = 0; i < 5; ++i) other[(i + threadIdx.x) % 5] = bits.low;
  const Grid copy = grid;
  atomicAdd(out, sum_of(copy.cells[0], &copy.cells[2][4]) + sum_of(other, &other[5]) == 17);
}

__global__ void swap_loop_with_a_plain_read(int* out) {
  int seen = *out;
  for (int assumed = -1; assumed != seen;) seen = atomicCAS(out, assumed = seen, seen + 1);
}

__global__ void shuffles_meet_across_branches(int* out) {
  int partner;
  if (threadIdx.x % 2 == 0) partner = __shfl_xor_sync(kAll, 1, 1);
  else partner = __shfl_xor_sync(kAll, 2, 1) + 1;
  atomicAdd(out, partner == 2);
}

__global__ void lanes_rejoin_after_loops(int* out) {
  int sum = 0;
  for (int i = 0; i < threadIdx.x % 7; ++i) {
    if (out[1 + i] == threadIdx.x % 2) continue;
    sum += out[9];
  }
  atomicAdd(out, sum == 0 && __activemask() == kAll);
}

__global__ void unset_values_are_discarded(int* out) {
  __shared__ float tile[64];
  const bool inside = threadIdx.x < 40;
  if (inside) tile[threadIdx.x] = 2;
  float neighbour;
  if (inside && threadIdx.x > 0) neighbour = 1;
  __syncthreads();
  const float doubled = 2 * tile[threadIdx.x];
  if (inside && threadIdx.x > 0 && doubled + neighbour != 5) return;
  atomicAdd(out, inside ? int(doubled) / 4 : 1);
}

struct Padded { char tag; double value; int spare; };

__global__ void padding_and_bit_fields(int* out) {
  __shared__ Padded padded[64];
  __shared__ Bits bits[64];
  padded[threadIdx.x].tag = 1;
  padded[threadIdx.x].value = 0.5;
  bits[threadIdx.x].high = 2;
  __syncthreads();
  Padded* copies = reinterpret_cast<Padded*>(out + 2) + blockIdx.x * blockDim.x;
  copies[threadIdx.x] = padded[threadIdx.x ^ 1];
  const Padded own = copies[threadIdx.x];
  atomicAdd(out, int(own.tag * own.value * bits[threadIdx.x ^ 1].high));
}

struct Shape { __device__ virtual int corners() const = 0; };
struct Triangle : Shape { __device__ int corners() const override { return 3; } };
struct Square : Shape { __device__ int corners() const override { return 4; } };
struct Series { int terms[5]; };

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ Series bumped(Series series, int index) { ++series.terms[index]; return series; }
__device__ __noinline__ int corners_of(const Shape& shape) { return shape.corners(); }
__device__ int forgets_to_return(int* counter) { ++*counter; }

__global__ void calls_of_every_kind(int* out) {
  const int n = threadIdx.x % 5;
  const Series fibonaccis{{0, 1, 1, 2, 3}};
  const Triangle triangle;
  const Square square;
  int* heap = new int(n);
  forgets_to_return(heap);
  const bool right = bumped(fibonaccis, n).terms[n] == fibonacci(n) + 1 && *heap == n + 1 &&
                     corners_of(n % 2 ? static_cast<const Shape&>(square) : triangle) == 3 + n % 2;
  delete heap;
  atomicAdd(out, right);
}

__global__ void barriers_that_count(int* out) {
  atomicAdd(out, __syncthreads_count(threadIdx.x < 5) == 5 && __syncthreads_or(threadIdx.x == 63) &&
                     !__syncthreads_and(threadIdx.x > 0));
}

/// In each kernel, every thread that got the right answer adds one to out[0].
int main() {
  constexpr int kBlocks = 6, kThreads = 64, kBytes = 1 << 16;
  int* out;
  cudaMalloc(&out, kBytes);
  for (auto kernel : {lock_between_all_threads, lock_in_shared_memory, last_block_sums, chain_of_flags,
                      barrier_over_the_grid, swap_loop_with_a_plain_read, shuffles_meet_across_branches,
                      lanes_rejoin_after_loops, unset_values_are_discarded, padding_and_bit_fields,
                      calls_of_every_kind, barriers_that_count, handover_through_a_third_thread,
                      locals_used_to_their_ends}) {
    cudaMemset(out, 0, kBytes);
    kernel<<<kBlocks, kThreads>>>(out);
    int right;
    cudaMemcpy(&right, out, sizeof right, cudaMemcpyDeviceToHost);
    printf("%d ", right);
  }
  cudaFree(out);
}
