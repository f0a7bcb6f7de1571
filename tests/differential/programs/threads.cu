// Instructions that reach memory or other threads, control flow, and cooperative groups.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "probe.h"

namespace cg = cooperative_groups;

constexpr u32 kAll = 0xffffffff;

__device__ __align__(16) u64 global_cells[kThreads][2];
__device__ u32 global_word = 41;
__constant__ short constant_table[4] = {-3, 500, 7, -32768};

// clang-format off
#define ATOMIC(space, T, name, ...) { \
  T* cell = reinterpret_cast<T*>(space); \
  *cell = T(first_##T); \
  const T old = name(cell, __VA_ARGS__); \
  probe.exact(#name "." #T "." #space, bits_of(old) * 31 + bits_of(*cell)); }
#define INTEGER_ATOMICS(space, T) \
  ATOMIC(space, T, atomicAdd, T(b)) ATOMIC(space, T, atomicMin, T(b)) \
  ATOMIC(space, T, atomicMax, T(b)) \
  ATOMIC(space, T, atomicAnd, T(b)) ATOMIC(space, T, atomicOr, T(b)) \
  ATOMIC(space, T, atomicXor, T(b)) \
  ATOMIC(space, T, atomicExch, T(b)) ATOMIC(space, T, atomicCAS, T(b), T(77))
#define ATOMICS(space) \
  INTEGER_ATOMICS(space, s32) INTEGER_ATOMICS(space, u32) INTEGER_ATOMICS(space, u64) \
  ATOMIC(space, s64, atomicMin, s64(b)) ATOMIC(space, s32, atomicSub, s32(b)) \
  ATOMIC(space, u32, atomicInc, u32(b)) \
  ATOMIC(space, u32, atomicDec, u32(b)) ATOMIC(space, u16, atomicCAS, u16(b), u16(77)) \
  ATOMIC(space, f32, atomicAdd, in.of_f32[1]) ATOMIC(space, f64, atomicAdd, in.of_f64[1]) \
  ATOMIC(space, f32, atomicExch, in.of_f32[1]) ATOMIC(space, u32, atomicAdd_block, u32(b))

__device__ __noinline__ void atomics(Probe& probe, const Operands& in, u64* global) {
  __shared__ u64 cells[128];
  u64* shared = &cells[threadIdx.x];
  const u64 first_u64 = in.of_u64[0], first_s64 = first_u64, first_u32 = first_u64,
      first_s32 = first_u64, first_u16 = first_u64;
  const u64 b = in.of_u64[1];
  const f32 first_f32 = in.of_f32[0];
  const f64 first_f64 = in.of_f64[0];
  ATOMICS(global) ATOMICS(shared) ATOMIC(global, u32, atomicMax_system, u32(b))
  __half2* pair = reinterpret_cast<__half2*>(global);
  *pair = __halves2half2(__ushort_as_half(in.of_f16[0]), __ushort_as_half(in.of_f16[2]));
  atomicAdd(pair, __half2half2(__ushort_as_half(in.of_f16[1])));
  atomicAdd(&pair->y, __ushort_as_half(in.of_f16[0]));
  probe.exact("atomicAdd.half", bits_of(__low2float(*pair)) << 32 | bits_of(__high2float(*pair)));
  *global = first_u64;
  asm volatile("red.add.u64 [%0], %1; fence.acq_rel.gpu; membar.cta; nanosleep.u32 1;" :
      : "l"(global), "l"(b) : "memory");
  probe.exact("red", *global);
}

#define LOAD(op, T, R) { \
  T result; asm volatile(op " %0, [%1+8];" : "=" R(result) : "l"(global) : "memory"); \
  probe.exact(op, result); }
#define STORE(op, R, value) \
  asm volatile(op " [%0+8], %1;" : : "l"(global), R(value) : "memory"); \
  probe.exact(op, global[1]);
#define SPECIAL(name) { \
  u32 result; asm("mov.u32 %0, %%" name ";" : "=r"(result)); probe.exact(name, result); }

__device__ __noinline__ void memory(Probe& probe, const Operands& in, u64* global) {
  global[1] = in.of_u64[0];
  asm volatile("prefetch.L2 [%0]; prefetchu.L1 [%0];" : : "l"(global));
  LOAD("ld.s8", u32, "r") LOAD("ld.u8", u16, "h") LOAD("ld.s16", u64, "l") LOAD("ld.u16", u32, "r")
  LOAD("ld.s32", u64, "l")
  LOAD("ld.volatile.u32", u32, "r") LOAD("ld.cg.f32", f32, "f") LOAD("ld.acquire.gpu.u64", u64, "l")
  STORE("st.u8", "r", in.of_u32[1]) STORE("st.u16", "h", in.of_u16[2])
  STORE("st.wt.f32", "f", in.of_f32[0])
  STORE("st.release.gpu.u64", "l", in.of_u64[2])
  *reinterpret_cast<uint4*>(global) = make_uint4(in.of_u32[0], in.of_u32[1], in.of_u32[2], 9);
  __threadfence();
  const short4 parts = *reinterpret_cast<short4*>(global + 1);
  probe.exact("vectors", parts.x + 3 * parts.y + 5 * parts.z + global[0]);
  u32 uniform;
  asm("ldu.u32 %0, [%1];" : "=r"(uniform) : "l"(&global_word));
  probe.exact("ldu", uniform);
  __shared__ int shared;
  int local[8];
  for (int i = 0; i < 8; ++i) local[i] = i * in.of_u16[0];
  probe.exact("local", local[in.of_u32[1] % 8]);
  probe.exact("constant", constant_table[in.of_u32[0] % 4]);
  const void* anywhere[] = {global, &shared, local, constant_table};
  const void* pointer = anywhere[threadIdx.x % 4];
  probe.exact("isspacep",
      __isShared(pointer) + 2 * __isLocal(pointer) + 4 * __isConstant(pointer)
  + 8 * __isGlobal(global));
  probe.exact("cvta", __cvta_shared_to_generic(__cvta_generic_to_shared(&shared)) == &shared);
  SPECIAL("laneid") SPECIAL("lanemask_eq") SPECIAL("lanemask_lt") SPECIAL("lanemask_le")
  SPECIAL("lanemask_gt")
  SPECIAL("lanemask_ge") SPECIAL("tid.x") SPECIAL("ntid.y") SPECIAL("ctaid.x") SPECIAL("nctaid.x")
  SPECIAL("dynamic_smem_size")
}

#define SHUFFLES(name, lane) \
  probe.exact(#name, name(kAll, a, lane)); probe.exact(#name ".width8", name(kAll, a, lane, 8)); \
  probe.exact(#name ".double", name(kAll, in.of_f64[0], lane, 16));

__device__ __noinline__ void warps(Probe& probe, const Operands& in) {
  const u32 a = in.of_u32[0], b = in.of_u32[1], half = threadIdx.x & 16 ? 0xffff0000 : 0xffff;
  const int rare = in.of_u32[2] % 23 == 0, uniform = threadIdx.x / 32 % 2 ? 5 : a % 3;
  int same;
  SHUFFLES(__shfl_sync, b % 32) SHUFFLES(__shfl_up_sync, b % 32) SHUFFLES(__shfl_down_sync, b % 32)
  SHUFFLES(__shfl_xor_sync, b % 32)
  EXACT(__any_sync, kAll, rare); EXACT(__all_sync, kAll, !rare); EXACT(__uni_sync, kAll, rare);
  EXACT(__ballot_sync, kAll, a & 1);
  EXACT(__match_any_sync, kAll, in.of_u64[0] % 5 << 40);
  EXACT(__match_all_sync, kAll, uniform, &same);
  probe.exact("match.all.same", same);
  EXACT(__reduce_add_sync, kAll, a); EXACT(__reduce_min_sync, kAll, s32(a));
  EXACT(__reduce_max_sync, kAll, a);
  EXACT(__reduce_and_sync, kAll, ~(1u << a % 32)); EXACT(__reduce_or_sync, kAll, 1u << a % 32);
  EXACT(__reduce_xor_sync, half, a);
  EXACT(__syncthreads_count, a & 1); EXACT(__syncthreads_and, blockIdx.x % 2 || !rare);
  EXACT(__syncthreads_or, blockIdx.x % 2 && rare);
  const u32 odd = __ballot_sync(kAll, a & 1);
  u32 diverged = 0;
  if (a & 1) diverged = __shfl_sync(odd, b, __ffs(odd) - 1) + __ballot_sync(odd, b & 1);
  __syncwarp();
  probe.exact("diverged", diverged);
  __syncwarp();
  probe.exact("activemask", __activemask());
}

__device__ __noinline__ void groups(Probe& probe, const Operands& in) {
  const u32 a = in.of_u32[0];
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  const auto tile = cg::tiled_partition<8>(warp);
  const cg::thread_group plain = cg::tiled_partition(block, 16);
  probe.exact("ranks",
      cg::this_grid().thread_rank() << 32 | block.size() << 16 | plain.thread_rank()
  << 8 | tile.thread_rank());
  probe.exact("meta_groups",
      warp.meta_group_rank() + 8 * warp.meta_group_size() + 64 * tile.meta_group_rank()
  + 512 * tile.meta_group_size());
  EXACT(tile.shfl, a, 3); EXACT(tile.shfl_up, in.of_f64[0], 2); EXACT(tile.shfl_down, a, 5);
  EXACT(tile.shfl_xor, a, 6);
  EXACT(tile.ballot, a & 1); EXACT(tile.any, a % 7 == 0); EXACT(tile.all, a % 7);
  EXACT(tile.match_any, a % 3);
  EXACT(cg::reduce, tile, a, cg::plus<u32>());
  EXACT(cg::inclusive_scan, warp, a, cg::greater<u32>()); EXACT(cg::exclusive_scan, tile, a);
  const cg::coalesced_group part = cg::labeled_partition(warp, a % 3);
  EXACT(part.size); EXACT(part.thread_rank); EXACT(part.shfl, a, 0); EXACT(part.shfl_down, a, 1);
  EXACT(part.ballot, a & 4);
  probe.exact("part.reduce", cg::reduce(part, a, cg::bit_xor<u32>()));
  probe.exact("part.tiles", cg::tiled_partition(part, 4).ballot(a & 4));
  probe.exact("binary_partition", cg::binary_partition(warp, a & 2).thread_rank());
}
// clang-format on

__device__ __noinline__ u32 fibonacci(u32 n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ __noinline__ u32 square(u32 n) { return n * n; }

struct Shape {
  __device__ virtual int corners() const { return 0; }
};

struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

struct Mixed {
  char letter;
  double real;
  short numbers[3];
};

__device__ __noinline__ Mixed turned(Mixed m) {
  return {char(m.numbers[0]), -m.real, {m.numbers[2], m.letter, m.numbers[1]}};
}

__device__ __noinline__ void control(Probe& probe, const Operands& in) {
  const u32 a = in.of_u32[0];
  EXACT(fibonacci, a % 8);
  u32 (*const functions[])(u32) = {fibonacci, square};
  probe.exact("function_pointer", functions[a % 2](a % 7));
  const Shape circle = Shape();
  const Square square = Square();
  const Shape* shape = a % 3 ? &circle : &square;
  probe.exact("virtual", shape->corners());
  const Mixed m = turned({'x', in.unit[0], {s16(a), s16(a >> 16), 3}});
  probe.exact("struct_by_value", bits_of(m.real) + m.letter + m.numbers[0] * 7 + m.numbers[2]);
  u32 steps = 0;
  for (u32 n = a % 1000 + 1; n != 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;
  probe.exact("loop", steps);
  u32* heap = new u32[4];
  memset(heap, 1, 16);
  memcpy(heap + 1, in.of_u32, a % 13);
  probe.exact("heap", heap[1] ^ heap[2] ^ heap[3]);
  delete[] heap;
  if (blockIdx.x == 0 && threadIdx.x == 0)
    printf("printf = %5d|%-4u|%#llx|%8.3f|%e|%c|%s|%%\n", -42, 7u, 1ull << 40, 2.5f, 1e-9, 'z',
           "text");
}

__device__ void run_cases(Probe& probe, const Operands& in) {
  u64* global = global_cells[blockIdx.x * blockDim.x + threadIdx.x];
  atomics(probe, in, global);
  memory(probe, in, global);
  warps(probe, in);
  groups(probe, in);
  control(probe, in);
  asm volatile("exit;");
}
