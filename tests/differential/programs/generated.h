// What generated kernels are written in, defined once for CUDA and once for plain C++.
//
// A kernel is a series of phases with barriers between them. In C++ a phase is a loop over the
// block's threads, and each thread's variable is an element of an array.
#pragma once
// clang-format off

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned char uchar;
typedef unsigned long long wide;

constexpr unsigned kMaxThreads = 160;
constexpr unsigned kMaxBlocks = 4;
constexpr unsigned kInputBytes = 4096;

#ifdef __CUDACC__

#define INLINE __device__ __forceinline__
#define FUNCTION static __device__ __noinline__
#define KERNEL(name) __global__ void name(Arguments a)
#define START                                                                               \
  const unsigned tid = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; \
  const unsigned block = blockIdx.y * gridDim.x + blockIdx.x
#define OWN(name) name
#define MY(name) name
#define PHASE __syncthreads();
#define FIXED __shared__ uint4 fixed[threads]

extern __shared__ uint4 dynamic[];

// A plain product could be fused with a sum, and so round differently.
INLINE float times(float x, float y) { return __fmul_rn(x, y); }
INLINE double times(double x, double y) { return __dmul_rn(x, y); }

#else

#define __device__
#define __constant__
#define INLINE static
#define FUNCTION static
#define KERNEL(name) void name(Arguments a, unsigned block)
#define START
#define OWN(name) name[kMaxThreads]
#define MY(name) name[tid]
#define PHASE for (unsigned tid = 0; tid < threads; ++tid)
#define FIXED uint4 fixed[threads]

#define VECTOR2(name, T)               \
  struct alignas(2 * sizeof(T)) name { \
    T x, y;                            \
  };                                   \
  static name make_##name(T x, T y) { return {x, y}; }
#define VECTOR4(name, T)               \
  struct alignas(4 * sizeof(T)) name { \
    T x, y, z, w;                      \
  };                                   \
  static name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }
VECTOR2(uint2, unsigned)
VECTOR2(short2, short)
VECTOR2(float2, float)
VECTOR2(double2, double)
VECTOR4(uchar4, uchar)
VECTOR4(uint4, unsigned)
VECTOR4(float4, float)

struct dim3 {
  unsigned x, y, z;
};
static uint4 dynamic[kMaxThreads];

template <class T>
T times(T x, T y) {
  return x * y;
}
template <class T>
T min(T x, T y) {
  return x < y ? x : y;
}
template <class T>
T max(T x, T y) {
  return x < y ? y : x;
}
static int __popc(unsigned x) { return __builtin_popcount(x); }
static int __clz(unsigned x) { return x == 0 ? 32 : __builtin_clz(x); }
static unsigned __umulhi(unsigned x, unsigned y) { return wide{x} * y >> 32; }
static wide __umul64hi(wide x, wide y) { return (unsigned __int128)x * y >> 64; }
static unsigned __float_as_uint(float x) { return *(unsigned*)&x; }
static long long __double_as_longlong(double x) { return *(long long*)&x; }

#define ATOMIC(name, result) \
  template <class T>         \
  T name(T* cell, T value) { \
    const T old = *cell;     \
    *cell = result;          \
    return old;              \
  }
ATOMIC(atomicAdd, old + value)
ATOMIC(atomicMin, min(old, value))
ATOMIC(atomicMax, max(old, value))
ATOMIC(atomicOr, old | value)
ATOMIC(atomicXor, old ^ value)
ATOMIC(atomicExch, value)
ATOMIC(atomicInc, old >= value ? 0 : old + 1)

#endif

struct Record {
  float f;
  unsigned short h;
  short s;
  wide w;
};

struct Arguments {
  const uint4* input;
  uint4* scratch;
  unsigned* results;
  unsigned words[7];
};

__constant__ uint4 table[kInputBytes / 16];
__device__ uint4 variable[kInputBytes / 16];

// Keeps every float finite and far from overflow, whatever bits it was read from.
template <class T>
INLINE T tame(T x) {
  return x;
}
INLINE float tame(float x) { return fabsf(x) < 1e4f ? x : 1.5f; }
INLINE double tame(double x) { return fabs(x) < 1e9 ? x : -2.25; }
INLINE float2 tame(float2 v) { return make_float2(tame(v.x), tame(v.y)); }
INLINE double2 tame(double2 v) { return make_double2(tame(v.x), tame(v.y)); }
INLINE float4 tame(float4 v) { return make_float4(tame(v.x), tame(v.y), tame(v.z), tame(v.w)); }
INLINE Record tame(Record r) { return Record{tame(r.f), r.h, r.s, r.w}; }

template <class T>
INLINE unsigned fold(T x) {
  return (unsigned)x;
}
INLINE unsigned fold(wide x) { return (unsigned)(x >> 32) * 31 + (unsigned)x; }
INLINE unsigned fold(float x) { return __float_as_uint(x); }
INLINE unsigned fold(double x) { return fold((wide)__double_as_longlong(x)); }
#define FOLD2(T) \
  INLINE unsigned fold(T v) { return fold(v.x) * 31 + fold(v.y); }
#define FOLD4(T) \
  INLINE unsigned fold(T v) { return fold(v.x) * 7 + fold(v.y) * 31 + fold(v.z) * 127 + fold(v.w); }
FOLD2(uint2)
FOLD2(short2) FOLD2(float2) FOLD2(double2) FOLD4(uchar4) FOLD4(uint4) FOLD4(float4) INLINE
    unsigned fold(Record r) {
  return fold(r.f) * 7 + r.h * 31 + r.s * 127 + fold(r.w);
}

enum Shuffle { kUp, kDown, kXor, kIndex };

// The lane that a shuffle reads, by the programming guide. `n` is below `width`.
INLINE unsigned lane_read(Shuffle mode, unsigned lane, unsigned n, unsigned width) {
  if (mode == kUp) return lane % width >= n ? lane - n : lane;
  if (mode == kDown) return lane % width + n < width ? lane + n : lane;
  return mode == kXor ? lane ^ n : lane - lane % width + n;
}

#ifdef __CUDACC__

#define BALLOT(test) __ballot_sync(tid / 32 < threads / 32 ? ~0u : (1u << threads % 32) - 1, test)
#define SHUFFLE(T, target, test, mode, value, distance, width)              \
  {                                                                         \
    const bool takes_part = test;                                           \
    const unsigned mask = BALLOT(takes_part);                               \
    if (takes_part) {                                                       \
      const T own = value;                                                  \
      const unsigned n = (distance) % width;                                \
      const T got = mode == kUp     ? __shfl_up_sync(mask, own, n, width)   \
                    : mode == kDown ? __shfl_down_sync(mask, own, n, width) \
                    : mode == kXor  ? __shfl_xor_sync(mask, own, n, width)  \
                                    : __shfl_sync(mask, own, n, width);      \
      if (mask >> lane_read(mode, tid % 32, n, width) & 1) target = got;    \
    }                                                                       \
  }
#define VOTE(target, test)               \
  {                                      \
    const unsigned votes = BALLOT(test); \
    target = votes;                      \
  }
#define COUNT(target, test)                           \
  {                                                   \
    const unsigned count = __syncthreads_count(test); \
    target = count;                                   \
  }

#else

#define SHUFFLE(T, target, test, mode, value, distance, width)                                    \
  {                                                                                               \
    bool takes_part[kMaxThreads] = {};                                                            \
    T own[kMaxThreads];                                                                           \
    PHASE {                                                                                       \
      takes_part[tid] = test;                                                                     \
      own[tid] = value;                                                                           \
    }                                                                                             \
    PHASE {                                                                                       \
      const unsigned from = tid / 32 * 32 + lane_read(mode, tid % 32, (distance) % width, width); \
      if (takes_part[tid] && takes_part[from]) target = own[from];                                \
    }                                                                                             \
  }
#define VOTE(target, test)                                \
  {                                                       \
    unsigned votes[kMaxThreads / 32] = {};                \
    PHASE votes[tid / 32] |= (test) ? 1u << tid % 32 : 0; \
    PHASE target = votes[tid / 32];                       \
  }
#define COUNT(target, test) \
  {                         \
    unsigned count = 0;     \
    PHASE count += (test);  \
    PHASE target = count;   \
  }

#endif

struct Case {
  unsigned seed;
#ifdef __CUDACC__
  void (*kernel)(Arguments);
#else
  void (*kernel)(Arguments, unsigned);
#endif
  dim3 grid;
  dim3 shape;
};

struct Output {
  uint4 scratch[kMaxBlocks * kMaxThreads];
  unsigned results[kMaxBlocks * kMaxThreads];
};

// Prints each kernel's seed, and a digest of all that it left in global memory.
inline int run_all(const Case* cases, int count) {
  alignas(16) static unsigned input[kInputBytes / 4];
  for (unsigned i = 0; i < kInputBytes / 4; ++i) {
    // Mostly bits that are ordinary floats too.
    const float value = (int)(i * 2654435761u >> 12) / 4099.0f - 100;
    input[i] = i * 2246822519u;
    if (i % 7 != 0) memcpy(&input[i], &value, 4);
  }
  static Output output;
#ifdef __CUDACC__
  Output* place;
  uint4* source;
  cudaMalloc(&place, sizeof output);
  cudaMalloc(&source, sizeof input);
  cudaMemcpy(source, input, sizeof input, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(table, input, sizeof input);
  cudaMemcpyToSymbol(variable, input, sizeof input);
#else
  Output* place = &output;
  uint4* source = (uint4*)input;
  memcpy(table, input, sizeof input);
  memcpy(variable, input, sizeof input);
#endif
  for (const Case* each = cases; each != cases + count; ++each) {
    const Arguments a{source, place->scratch, place->results, {3, 1, each->seed, 64, ~0u, 0, 17}};
#ifdef __CUDACC__
    const dim3 shape = each->shape;
    cudaMemset(place, 0, sizeof output);
    each->kernel<<<each->grid, shape, 16 * shape.x * shape.y * shape.z>>>(a);
    if (cudaMemcpy(&output, place, sizeof output, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
#else
    memset(place, 0, sizeof output);
    for (unsigned block = 0; block < each->grid.x * each->grid.y; ++block) each->kernel(a, block);
#endif
    wide digest = 0;
    for (unsigned i = 0; i < sizeof output / 8; ++i)
      digest = (digest ^ digest >> 29) * 0x9e3779b97f4a7c15 + ((const wide*)&output)[i];
    printf("%u %016llx\n", each->seed, digest);
  }
#ifdef __CUDACC__
  cudaFree(place);
  cudaFree(source);
#endif
  return 0;
}
