// clang-format off
#include "case.cuh"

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

__device__ void await(int* flag) { while (atomicAdd(flag, 0) == 0) {} }

CASE(another_lane_passes_the_fence, 2) {
  if (I == 0) out[0] = 1;
  if (I == (faulty ? 1 : 0)) __threadfence();
  if (I == 0) atomicExch(&out[1], 1);
  if (I != 64) return;
  await(&out[1]);
  __threadfence();
  // error global-race: thread 0 of block 0 writes it => The thread that touches the data
  out[2] = out[0];
}

CASE(one_lane_releases_for_its_warp, 2, threads = 32) {
  if (blockIdx.x == 0) {
    out[T] = 1;
    if (!faulty) __syncwarp();
    if (T == 0) __threadfence(), atomicExch(&out[40], 1);
  } else if (T == 0) {
    await(&out[40]);
    __threadfence();
    // error global-race: thread 5 of block 0 writes it
    out[41] = out[5];
  }
}

CASE(one_lane_waits_for_its_warp, 2, threads = 32) {
  if (I == 0) out[0] = 1, __threadfence(), atomicExch(&out[40], 1);
  if (I == 32) await(&out[40]), __threadfence();
  if (!faulty) __syncwarp();
  // warning warp-synchronous: only the warp running in step => __syncwarp()
  if (I == 33) out[41] = out[0];
}

CASE(chain_waits_on_the_wrong_flag, 4, threads = 1) {
  if (I == 0) out[0] = 1, __threadfence(), atomicExch(&out[10], 1);
  if (I == 1) __threadfence(), atomicExch(&out[11], 1);
  if (I == 2) await(&out[faulty ? 11 : 10]), __threadfence(), atomicExch(&out[12], 1);
  if (I != 3) return;
  await(&out[12]);
  __threadfence();
  // error global-race: thread 0 of block 0 writes it
  out[1] = out[0];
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

CASE(choice_of_the_least_over_absent_lanes, 1, threads = faulty ? 20 : 32) {
  float least = T < 20 ? 5 + T : 1e30f;
  // error undefined-value: a lane that does not take part
  for (int gap = 16; gap > 0; gap /= 2) { const float other = __shfl_down_sync(kAll, least, gap); least = other < least ? other : least; }
  if (T == 0) *out = least;
}

CASE(wide_minimum_over_absent_lanes, 1, threads = faulty ? 20 : 32) {
  long long least = T < 20 ? 5 + in[T] : 1000;
  // error undefined-value: a lane that does not take part
  for (int gap = 16; gap > 0; gap /= 2) least = min(least, __shfl_down_sync(kAll, least, gap));
  if (T == 0) *out = least;
}

CASE(product_over_absent_lanes, 1, threads = faulty ? 20 : 32) {
  float product = T < 20 ? 1 + in[T] % 2 : 1;
  // error undefined-value: a lane that does not take part
  for (int gap = 16; gap > 0; gap /= 2) product *= __shfl_down_sync(kAll, product, gap);
  if (T == 0) *out = product + 1;
}

CASE(all_over_absent_lanes, 1, threads = faulty ? 20 : 32) {
  int holds = T < 20 ? in[T] + 1 : 1;
  // error undefined-value: a lane that does not take part
  for (int gap = 16; gap > 0; gap /= 2) holds = __shfl_down_sync(kAll, holds, gap) && holds;
  if (T == 0) *out = holds;
}

CASE(weighted_sum_over_absent_lanes, 1, threads = faulty ? 20 : 32) {
  float sum = T < 20 ? in[T] : 0;
  // warning warp-synchronous: a lane that does not take part
  for (int gap = 16; gap > 0; gap /= 2) sum += 0.5f * __shfl_down_sync(kAll, sum, gap);
  if (T == 0) *out = sum;
}
