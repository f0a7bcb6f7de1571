// clang-format off
#include "case.cuh"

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

CASE(every_thread_compares_and_half_swap, 2, n = 64) {
  const bool leads = (I & n) == 0;
  // warning global-race: does not use the value => Move the read inside the condition
  if (const bool is_lower = (faulty || leads) && in[I] < in[I + n]; leads & is_lower) { const int own = in[I]; in[I] = in[I + n]; in[I + n] = own; }
}

CASE(read_ahead_of_its_guard, 1) {
  // warning global-race: does not use the value
  const int right = faulty || T % 2 == 0 ? in[T + 1] : 0; if (T % 2 == 0) in[T] += right;
}

CASE(read_ahead_of_the_wrong_guard, 1) {
  // error global-race: nothing decides
  const int right = faulty || T % 2 == 0 ? in[T + 1] : 0; if (faulty ? T % 3 != 2 : T % 2 == 0) in[T] += right;
}

CASE(all_read_the_pivot_and_the_first_few_use_it, 1) {
  // error global-race: nothing decides
  const int pivot = in[faulty ? 0 : 100]; __syncwarp(1 << T % 32); if (T < 20) in[T] += pivot + 1;
}

CASE(read_that_only_another_lane_uses, 1) {
  // error global-race: nothing decides
  const int right = __shfl_xor_sync(~0U, in[T + (faulty ? 1 : 64)], 1); if (T % 2 == 0) in[T] += right;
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

__device__ __noinline__ void lower_to(int* cell, int most) {
  // warning global-race: the
  if (*cell > most) *cell = most;
}

CASE(everyone_clamps_through_a_call, 2, n = 100) {
  for (int bin = faulty ? 0 : I; bin < kCount; bin += faulty ? 1 : 128) lower_to(in + bin, n);
}

__device__ __noinline__ int read_cell(const int* cell) { return *cell; }
// warning global-race: the
__device__ __noinline__ void write_cell(int* cell, int value) { *cell = value; }

CASE(clamp_reads_and_writes_in_two_functions, 2) {
  for (int bin = faulty ? 0 : I; bin < kCount; bin += faulty ? 1 : 128) if (read_cell(in + bin) > 127) write_cell(in + bin, 127);
}

// error global-race: nothing decides => atomic
__device__ __noinline__ void add_to(int* cell, int more) { *cell = read_cell(cell) + more; }

CASE(sum_through_a_call, 2) {
  if (faulty) add_to(out, T); else atomicAdd(out, T);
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
