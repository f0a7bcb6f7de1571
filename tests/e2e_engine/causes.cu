// Mistakes whose finding must name the cause, in the form that support/fault_cases.h reads. Each twin
// does what the hint says. `faulty` is a constant here, since a ruling rests on the shape of the code.
// clang-format off

// What the compiler can see would be reported for every case.
#pragma clang diagnostic ignored "-Wuninitialized"
#pragma clang diagnostic ignored "-Wsometimes-uninitialized"
#pragma clang diagnostic ignored "-Wformat"
#pragma clang diagnostic ignored "-Wformat-insufficient-args"

#include <cstdio>
#include <map>
#include <new>
#include <string>

std::map<std::string, void (*)(bool)> cases;

constexpr int kThreads = 64;
constexpr int kCount = 256;
constexpr unsigned kAll = 0xffffffff;

int* in;   // 0, 1, 2 and so on
int* out;  // zeros; printed at the end
int host[kCount];

template <class T = int>
T* allocate(size_t count) { T* pointer; cudaMalloc(&pointer, count * sizeof(T)); return pointer; }

// The last arguments are host code that runs first. It may change `n`, `threads` and `in`, or
// launch kernels of its own.
#define CASE(name, blocks, ...) \
  template <bool faulty> __global__ void name(int* in, int* out, int n); \
  template <bool faulty> void run_##name() { \
    int n = 0, threads = kThreads; \
    __VA_ARGS__; \
    if (blocks > 0) name<faulty><<<blocks, threads, 512>>>(in, out, n); \
  } \
  const bool name##_added = (cases[#name] = [](bool faulty) { faulty ? run_##name<true>() : run_##name<false>(); }); \
  template <bool faulty> __global__ void name(int* in, int* out, int n)

#define T int(threadIdx.x)
#define I int(blockIdx.x * blockDim.x + threadIdx.x)

// Races that cannot change the result, and the nearest that can

CASE(everyone_clamps_by_a_test, 2) {
  // warning global-race: the value written is the same
  for (int bin = 0; bin < 200; ++bin) if ((faulty || bin % 128 == I) && in[bin] > 127) in[bin] = 127;
}

CASE(everyone_clamps_by_min, 2, n = 100) {
  // warning global-race: the
  for (int bin = faulty ? 0 : I; bin < kCount; bin += faulty ? 1 : 128) in[bin] = min(in[bin], n);
}

CASE(everyone_clamps_by_a_choice, 2) {
  // warning global-race: either order
  if (T == 0) for (int bin = blockIdx.x * !faulty; bin < kCount; bin += 2) in[bin] = in[bin] > 127 ? 127 : in[bin];
}

CASE(sieve, 1) {
  const int factor = T + 2;
  // warning global-race: the
  if (faulty ? out[factor] == 0 : T == 0) for (int i = 2 * factor; i < kCount; i += factor) out[i] = 1;
}

CASE(marks_spread_along_a_row, 1, cudaMemset(out, 1, 4)) {
  // error global-race: nothing decides
  if (out[faulty ? T : 0] != 0) for (int i = T + 1; i < kCount; i += kThreads) out[i] = 1;
}

CASE(everyone_halves, 1) {
  // error global-race: nothing decides => atomic
  if (in[faulty ? 200 : 128 + T] > 127) in[faulty ? 200 : 128 + T] /= 2;
}

CASE(search_by_levels, 2, n = 7) {
  if (in[I] != n && in[I] != 70) return;
  // warning global-race: either order
  if (int& next = in[faulty ? 100 : 200 + I / 2]; next > 90) next = n + 1;
}

CASE(search_runs_ahead_of_its_level, 2, n = 7) {
  // error global-race: nothing decides
  if (in[I] != n) return;
  if (int& next = in[I + (faulty ? 90 : 190)]; next > 90) next = n;
}

CASE(claim_without_an_atomic, 2) {
  // error global-race: nothing decides => atomic
  if (!faulty) atomicCAS(out, 0, I + 1); else if (blockIdx.x == T && *out == 0) *out = I + 1;
}

CASE(visited_once_but_queued_twice, 2) {
  if (T != 0) return;
  // error global-race: nothing decides => atomic
  if (faulty ? out[1] == 0 : atomicExch(&out[1], 1) == 0) { if (faulty) out[1] = 1; atomicAdd(out, 1); }
}

CASE(look_before_a_maximum, 2) {
  // warning global-race: either order
  if (!faulty || in[I] > *out) atomicMax(out, in[I]);
}

CASE(look_before_a_maximum_and_its_index, 2) {
  if (T != 0) return;
  // error global-race: atomically updates
  if (!faulty || in[I + 1] > *out) { atomicMax(out, in[I + 1]); if (faulty) out[1 + blockIdx.x] = I; }
}

CASE(give_up_once_found, 2) {
  if (faulty && out[0] != 0) return;
  // warning global-race: either order
  if (in[I] == 40) out[0] = 1, out[1] = I;
}

// Races, and what mends each

CASE(last_warp_of_a_reduction, 1) {
  __shared__ int s[kThreads];
  s[T] = in[T];
  __syncthreads();
  if (T >= 32) return;
  for (int gap = 32; gap > 0; gap /= 2) {
    // error shared-race: of the same warp => Read into a variable, call __syncwarp(), write
    const int sum = s[T] + s[T + gap]; if (!faulty) __syncwarp(); s[T] = sum;
    if (!faulty) __syncwarp();
  }
}

CASE(half_a_warp_reduces, 1) {
  __shared__ int s[kThreads];
  s[T] = in[T];
  __syncthreads();
  if (T >= (faulty ? 16 : 32)) return;
  for (int gap = 16; gap > 0; gap /= 2) {
    // error shared-race: of the same warp => All 32 lanes must make those calls
    const int sum = s[T] + s[T + gap]; if (!faulty) __syncwarp(); s[T] = sum;
    if (!faulty) __syncwarp();
  }
}

CASE(shift_in_shared_memory, 1) {
  __shared__ int s[kThreads + 1];
  s[T] = T;
  __syncthreads();
  // error shared-race: shared array 's' => Read into a variable, call __syncthreads(), write
  const int left = s[T]; if (!faulty) __syncthreads(); s[T + 1] = left + T;
}

CASE(two_tiles_and_no_barrier, 1) {
  __shared__ int a[kThreads], b[kThreads];
  a[T] = T;
  b[T] = T;
  if (!faulty) __syncthreads();
  // error shared-race: shared array => Put __syncthreads() between
  out[T] = a[(T + 1) % kThreads] * b[(T + 40) % kThreads];
}

CASE(stencil_in_place, 2) {
  // error global-race: reads it => second buffer
  (faulty ? in : out)[I + 1] = in[I] + in[I + 2];
}

template <int kStep> __global__ void step(int* in, int* out) { if (kStep == 0) in[I] = T; else out[I] = in[127 - I]; }

CASE(barrier_between_blocks, 2 * faulty, if (!faulty) step<0><<<2, 64>>>(in, out), step<1><<<2, 64>>>(in, out)) {
  // error global-race: of block 0 reads it => a kernel launch of its own
  in[I] = T;
  __syncthreads();
  out[I] = in[127 - I];
}

CASE(index_ignores_the_block, 2) {
  // warning global-race: the value written is the same => blockIdx.x * blockDim.x + threadIdx.x
  out[faulty ? T : I] = 1;
}

CASE(rows_spill_over, 1, in = allocate(7 * 8)) {
  const int x = T % 8, y = T / 8;
  // error out-of-bounds: writes element 56 => Guard the access
  if (faulty || x < 7) in[y * 7 + x] = T;
}

CASE(one_guard_for_three_arrays, 5, n = kCount) {
  if (!faulty && I >= n) return;
  // error out-of-bounds: reads element 256 => Guard the access
  const int value = in[I];
  out[I] = value;
  in[I] = 0;
}

CASE(counter_cleared_in_the_kernel, 2) {
  if (faulty && I == 0) *(volatile int*)out = 0;
  // error global-race: atomically updates => before the launch
  if (T == 0 && blockIdx.x == 1) atomicAdd(out, 1);
}

CASE(race_across_two_million_bytes, 2048, in = allocate(1 << 19); threads = 256) {
  for (int i = 0; i < 4; ++i) reinterpret_cast<char*>(in)[4 * I + i] = 1;
  // error global-race: of block 0 writes it
  if (faulty && I == (1 << 19) - 1) *reinterpret_cast<char*>(in) = 2;
}

// The memory model

CASE(shuffle_in_place_of_a_barrier, 1) {
  __shared__ int s[kThreads];
  s[T] = T;
  const int partner = __shfl_xor_sync(kAll, T, 1);
  if (!faulty) __syncwarp();
  // warning warp-synchronous: only the warp running in step => Put __syncwarp() between
  out[T] = s[partner];
}

CASE(lock_without_fences, 2) {
  while (atomicCAS(&out[1], 0, 1) != 0) {}
  if (!faulty) __threadfence();
  // error global-race: nothing decides => __threadfence() after taking the lock
  out[0] += 1;
  if (!faulty) __threadfence();
  atomicExch(&out[1], 0);
}

CASE(lock_fenced_before_it_is_taken, 2, threads = 1) {
  if (faulty) __threadfence();
  while (atomicCAS(&out[1], 0, 1) != 0) {}
  if (!faulty) __threadfence();
  // warning global-race: no fence follows => __threadfence() after taking the lock
  out[0] += 1;
  __threadfence();
  atomicExch(&out[1], 0);
}

CASE(lock_with_a_narrow_fence_after, 2, threads = 1) {
  while (atomicExch(&out[1], 1) != 0) {}
  faulty ? __threadfence_block() : __threadfence();
  // warning global-race: covers only this block => Use __threadfence() in place of
  out[0] += 1;
  __threadfence();
  *(volatile int*)&out[1] = 0;
}

CASE(plain_flag, 2, threads = 1) {
  std::conditional_t<faulty, int, volatile int>& flag = out[1];
  if (I == 0) flag = 1;
  // error global-race: nothing decides => Make the flag volatile
  while (flag == 0) {}
}

CASE(another_warp_passes_the_fence, 2) {
  if (I == 0) out[0] = 1;
  if (I == (faulty ? 32 : 0)) __threadfence();
  __syncthreads();
  if (I == 0) atomicExch(&out[1], 1);
  if (I != 64) return;
  while (atomicAdd(&out[1], 0) == 0) {}
  __threadfence();
  // error global-race: thread 0 of block 0 writes it
  out[2] = out[0];
}

// Masks and barriers

CASE(full_mask_for_half_a_warp, 1) {
  int value = T;
  // error divergent-barrier: (0xffff0000) that do not make it => name exactly the lanes
  if (T % 32 < 16) value += __ballot_sync(faulty ? kAll : 0xffff, T % 2);
  out[T] = __shfl_sync(kAll, value, 0);
}

CASE(full_mask_while_others_go_round, 1) {
  int value = T;
  // warning divergent-barrier: (0xffffff00) that skip it => name exactly the lanes
  if (T % 32 < 8) value += __shfl_xor_sync(faulty ? kAll : 0xff, value, 1);
  out[T] = value;
}

// warning divergent-barrier: by different ways => Move it out of the branch
__device__ __noinline__ void wait_for_block() { __syncthreads(); }

CASE(barrier_called_from_both_sides, 1) {
  if (T % 2 == 0) { in[T] = 1; if (faulty) wait_for_block(); in[T] = 2; } else { out[T] = 1; if (faulty) wait_for_block(); out[T] = 3; }
  if (!faulty) wait_for_block();
}

CASE(minimum_over_absent_lanes, 1, threads = faulty ? 20 : 32) {
  double least = T < 20 ? 5 + T : 1e30;
  // error undefined-value: a lane that does not take part => give those without data a neutral value
  for (int gap = 16; gap > 0; gap /= 2) least = fmin(least, __shfl_down_sync(kAll, least, gap));
  if (T == 0) *out = least;
}

CASE(maximum_that_a_zero_cannot_spoil, 1, threads = faulty ? 20 : 32) {
  int most = T;
  // warning warp-synchronous: a lane that does not take part
  for (int gap = 16; gap > 0; gap /= 2) most = max(most, __shfl_down_sync(kAll, most, gap));
  if (T == 0) *out = most;
}

// Unset and undefined values

__global__ void first_ten(const int* from, int* to) { if (T < 10) to[T] = from[T]; }

template <bool faulty> __global__ void scan(const int* in, int* sums, int n) {
  __shared__ int s[kThreads];
  if (T < n || !faulty) s[T] = T < n ? in[T] : 0;
  __syncthreads();
  int sum = 0;
  // warning uninitialized-read: reaches global memory => padding included
  for (int i = 0; i <= T; ++i) sum += s[i];
  sums[T] = sum;
}

CASE(unset_padding_stays_on_the_device, 0, int* sums = allocate(64); scan<faulty><<<1, 64>>>(in, sums, 10); first_ten<<<1, 64>>>(sums, out)) {}

CASE(unset_member, 1) {
  // error uninitialized-read: a member or element of it => `float4 p = {};`
  int4 cell;
  if (!faulty) cell = {};
  cell.x = cell.z = cell.w = T;
  reinterpret_cast<int4*>(in)[T] = cell;
  out[T] = in[4 * T + 1];
}

CASE(unset_byte_of_a_pixel, 1) {
  // error uninitialized-read: a member or element of it
  uchar4 pixel;
  pixel.x = pixel.y = pixel.z = T;
  if (!faulty) pixel.w = 1;
  uchar4 copied;  // whole, with a member that is never set or used
  copied.x = 1;
  reinterpret_cast<uchar4*>(in)[T] = copied;
  out[T] = pixel.x + pixel.w + reinterpret_cast<uchar4*>(in)[T].x;
}

// error uninitialized-read: sets only the first 8 bytes => the number of elements times sizeof one
CASE(size_of_a_pointer, 1, in = allocate(64); cudaMemcpy(in, host, faulty ? sizeof(int*) : 64 * sizeof(int), cudaMemcpyHostToDevice)) {
  out[T] = in[63 - T] * 2;
}

CASE(remainder_by_zero, 1) {
  // error undefined-value: divides an integer by zero => Test the divisor first
  out[T] = !faulty && in[T] == 0 ? 0 : 7LL % in[T];
}

CASE(unset_value_is_printed, 1, threads = 1) {
  __shared__ int s[2];
  s[faulty] = 1;
  // error uninitialized-read: is printed
  printf("%d\n", s[0]);
}

CASE(printf_lacks_an_argument, 1, threads = 1) {
  // warning uninitialized-read: has no argument of its size => Give each % an argument
  printf(faulty ? "%d %d\n" : "%d\n", T);
}

// Local arrays

CASE(unrolled_past_a_local_array, 1) {
  int window[faulty ? 3 : 4], sum = 0;
  // error out-of-bounds: element 3 of a local array that holds 3 => large enough
  for (int i = 0; i <= 3; ++i) window[i] = in[T + i];
  for (int i = 0; i < 3; ++i) sum += window[i];
  out[T] = sum;
}

// error out-of-bounds: into another of the thread's variables => large enough
__device__ void fill(int* cells, int count) { for (int i = 0; i < count; ++i) cells[i] = i; }

CASE(helper_overruns_into_the_next_array, 1, n = 5) {
  int first[faulty ? 4 : 5], second[faulty ? 4 : 5], third[8];
  fill(third, n), fill(second, n - 1), fill(first, n), fill(second, n);
  out[T] = first[T % 4] + second[T % 4] + third[T % 4];
}

__device__ int* own_pair(int x) { int pair[2] = {x, x}; int* first = pair; return first; }
__device__ int* callers_pair(int x, int* pair) { pair[0] = pair[1] = x; return pair; }

CASE(returns_its_own_array, 1) {
  int pair[2];
  // error use-after-free: a function that has returned => Let the caller declare
  out[T] = (faulty ? own_pair(T) : callers_pair(T, pair))[T % 2];
}

// The cause of a bad address

CASE(char_as_an_index, 1) {
  using Byte = std::conditional_t<faulty, char, unsigned char>;
  // error out-of-bounds: comes from a char => unsigned char
  atomicAdd(&out[reinterpret_cast<Byte*>(in + 150)[4 * T]], 1);
}

CASE(index_overflows, 1, n = 40'000'000) {
  // error out-of-bounds: overflows an int => cast one factor first
  out[T] = in[faulty ? T * n / (n - 1) : size_t(T) * n / (n - 1)];
}

CASE(pitch_as_elements, 1, size_t pitch; cudaMallocPitch(&in, &pitch, 32, 8); n = pitch) {
  // error out-of-bounds: the pitch is used as a number of elements => The pitch counts bytes
  (faulty ? in + T / 8 * n : (int*)((char*)in + T / 8 * n))[T % 8] = 1;
}

CASE(table_of_host_pointers, 1, int* row = faulty ? host : in; in = allocate(2); cudaMemcpy(in, &row, 8, cudaMemcpyHostToDevice)) {
  // error host-pointer-on-device: was loaded from device memory => its own cudaMalloc
  out[T] = reinterpret_cast<int**>(in)[0][T];
}

// error host-pointer-on-device: a parameter is a reference => Pass it by value
template <class Count> __global__ void count_to(int* out, Count count) { out[0] = count; }
CASE(kernel_takes_a_reference, 0, count_to<std::conditional_t<faulty, const int&, int>><<<1, 1>>>(out, n)) {}

struct View { int* cells; int count; };
// error host-pointer-on-device: inside a struct => Set that member to memory from cudaMalloc
__global__ void clear(View view) { view.cells[T] = 0; }
CASE(struct_holds_a_host_pointer, 0, clear<<<1, 8>>>({faulty ? host : in, 8})) {}

struct Shape { __host__ __device__ virtual int corners() const { return 0; } };
__global__ void construct(int* room) { new (room) Shape; }

CASE(object_built_on_the_host, 1, Shape shape; if (faulty) cudaMemcpy(in, (void*)&shape, 8, cudaMemcpyHostToDevice); else construct<<<1, 1>>>(in)) {
  // error host-pointer-on-device: its virtual table is the host's => Construct the object in a kernel
  out[T] = reinterpret_cast<Shape*>(in)->corners();
}

struct Owner { int* cells = allocate(64); ~Owner() { if (!freed++) cudaFree(cells); } static inline int freed; };
// error use-after-free: passed by value => Pass the plain pointer
__global__ void touch(Owner owner) { owner.cells[T] = 1; }
CASE(copy_of_an_owner_frees, 0, Owner owner; for (int i = 0; i < 2; ++i) if (faulty) touch<<<1, 8>>>(owner); else clear<<<1, 8>>>({owner.cells, 8})) {}

CASE(two_dynamic_arrays, 1) {
  extern __shared__ int sums[];
  extern __shared__ float means[];
  float* second = faulty ? means : reinterpret_cast<float*>(sums + kThreads);
  sums[T] = T;
  // warning out-of-bounds: write to 'means' overwrites => point the others into it
  second[T] = T;
  out[T] = sums[T] + second[T];
}

// Limits

CASE(heap_runs_out, 1, threads = 3; if (!faulty) cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20)) {
  int* row = new int[1 << 20];
  // error out-of-bounds: the device heap of 8388608 bytes is full => cudaLimitMallocHeapSize
  row[0] = T;
  __syncthreads();
  delete[] row;
}

// warning crash: has used up the 1024 bytes => cudaDeviceSetLimit(cudaLimitStackSize
__device__ __noinline__ int walk(int depth) { volatile int seen[32]; seen[depth % 32] = 1; return depth == 0 ? 0 : walk(depth - 1) + seen[depth % 32]; }

CASE(deep_recursion, 1, threads = 1; if (!faulty) cudaDeviceSetLimit(cudaLimitStackSize, 256 << 10)) {
  *out = walk(faulty ? 20 : 1500);
}

template <int kKept> __global__ void churn(int* cells, int rounds) {
  int kept[kKept];
  _Pragma("unroll") for (int i = 0; i < kKept; ++i) kept[i] = cells[i];
  while (rounds-- > 0) _Pragma("unroll") for (int i = 0; i < kKept; ++i) kept[i] *= kept[(i + 7) % kKept];
  _Pragma("unroll") for (int i = 0; i < kKept; ++i) if (T == 0) cells[100 + i] = kept[i];
}

// warning bad-launch: cudaErrorLaunchOutOfResources => Use smaller blocks
CASE(too_many_registers, 0, churn<80><<<1, faulty ? 1024 : 512>>>(in, 2)) {}

int main(int, char** argv) {
  for (int i = 0; i < kCount; ++i) host[i] = i;
  in = allocate(kCount);
  out = allocate(kCount);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, sizeof host);
  cases.at(argv[1])(argv[2] == std::string("faulty"));
  if (cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost) == cudaSuccess) printf("%d %d\n", host[0], host[1]);
  cudaDeviceReset();
}
