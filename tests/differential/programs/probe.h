// The frame of a differential program. Its kernel puts named results into a Probe, and each name
// becomes a line of output:
//
//   NAME = HASH                     of every thread's result; must agree exactly
//   NAME ~ BITS ULPS ABSOLUTE V...  the first 32 threads' results; each must agree within either
//   bound
//
// With --all, the first kind lists its results too, to show where two hashes part.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

typedef unsigned long long u64;
typedef long long s64;
typedef unsigned u32;
typedef int s32;
typedef unsigned short u16;
typedef short s16;
typedef float f32;
typedef double f64;

constexpr int kThreads = 1024;
constexpr int kSamples = 32;
constexpr int kMostCases = 1024;

/// One thread's operands: three of each type.
struct Operands {
  u64 of_u64[3];
  u32 of_u32[3];
  u16 of_u16[3];
  f64 of_f64[3];
  f32 of_f32[3];
  u16 of_f16[3];
  u16 of_bf16[3];
  f64 unit[3];  ///< in [0, 1)
};

struct Case {
  char name[48];
  int bits;  ///< 0 if exact
  float ulps, absolute;
  u64 results[kThreads];
};

template <class To, class From>
__host__ __device__ To same_bits(From from) {
  To to = 0;
  memcpy(&to, &from, sizeof(From) < sizeof(To) ? sizeof(From) : sizeof(To));
  return to;
}

// Which NaN an operation gives is left open by PTX, so all count as one.
__device__ inline u64 bits_of(f32 x) { return x != x ? 0x7fffffff : __float_as_uint(x); }
__device__ inline u64 bits_of(f64 x) { return x != x ? ~0ull >> 1 : __double_as_longlong(x); }
template <class T>
__device__ u64 bits_of(T integer) {
  return integer;
}

__device__ __noinline__ void put(Case* to, const char* name, u64 result, int bits, float ulps,
                                 float absolute) {
  to->results[blockIdx.x * blockDim.x + threadIdx.x] = result;
  if (blockIdx.x != 0 || threadIdx.x != 0) return;
  for (int i = 0; name[i] != 0; ++i) to->name[i] = name[i];
  to->bits = bits;
  to->ulps = ulps;
  to->absolute = absolute;
}

struct Probe {
  Case* next;

  template <class T>
  __device__ void exact(const char* name, T result) {
    put(next++, name, bits_of(result), 0, 0, 0);
  }
  template <class T>
  __device__ void close(const char* name, T result, float ulps, float absolute = 0) {
    put(next++, name, bits_of(result), 8 * sizeof(T), ulps, absolute);
  }
};

#define EXACT(name, ...) probe.exact(#name, name(__VA_ARGS__))

__device__ void run_cases(Probe& probe, const Operands& in);

__global__ void run(Case* cases, const Operands* operands) {
  Probe probe{cases};
  const Operands in = operands[blockIdx.x * blockDim.x + threadIdx.x];
  run_cases(probe, in);
}

/// SplitMix64.
inline u64 next_random() {
  static u64 state = 2026;
  u64 z = state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

constexpr int kEdges = 20;

inline u64 integer_edge(int which, int bits) {
  const u64 top = 1ull << (bits - 1);
  const u64 edges[kEdges] = {0,  1,  2,  3,   7,       8,   15,      16,    31,    32,
                             33, 63, 64, 255, top - 1, top, top + 1, ~0ull, ~1ull, top >> 8};
  return edges[which];
}

/// Ten magnitudes, each with both signs.
inline u64 float_edge(int which, int bits, int fraction_bits) {
  const u64 unit = 1ull << fraction_bits, infinity = ~0ull >> (65 - bits) & ~(unit - 1);
  const u64 one = infinity >> 1 & ~(unit - 1);
  const u64 edges[] = {0,
                       1,
                       unit - 1,
                       unit,
                       one - unit,
                       one,
                       one + unit + unit / 4,
                       infinity - 1,
                       infinity,
                       infinity + unit / 2};
  return edges[which / 2] | u64(which % 2) << (bits - 1);
}

/// Any bits for some threads; for most, a size at which sums and conversions are interesting.
inline u64 random_float(int thread, int bits, int fraction_bits) {
  const u64 random = next_random(), unit = 1ull << fraction_bits;
  if (thread % 4 == 0) return random;
  const u64 spread = bits == 16 ? 8 : thread % 4 == 1 ? 70 : 12;
  const u64 exponent = (~0ull >> (66 - bits) >> fraction_bits) - 3 + next_random() % spread;
  return (random & (unit - 1)) | exponent << fraction_bits | random >> 63 << (bits - 1);
}

/// The first threads get every pair of edge values.
inline Operands operands_of(int thread) {
  Operands in = {};
  const bool edge = thread < kEdges * kEdges;
  const int which[] = {thread % kEdges, thread / kEdges, (thread * 7 + thread / kEdges) % kEdges};
  for (int i = 0; i < 3; ++i) {
    const auto integer = [&](int bits) {
      const u64 random = next_random();
      return edge ? integer_edge(which[i], bits) : random >> (thread % 2 ? 0 : random % 64);
    };
    const auto real = [&](int bits, int fraction) {
      return edge ? float_edge(which[i], bits, fraction) : random_float(thread, bits, fraction);
    };
    in.of_u64[i] = integer(64);
    in.of_u32[i] = integer(32);
    in.of_u16[i] = integer(16);
    in.of_f64[i] = same_bits<f64>(real(64, 52));
    in.of_f32[i] = same_bits<f32>(real(32, 23));
    in.of_f16[i] = real(16, 10);
    in.of_bf16[i] = real(16, 7);
    in.unit[i] = (next_random() >> 11) * 0x1p-53;
  }
  return in;
}

inline void print(const Case& each, bool all) {
  u64 hash = 0;
  for (const u64 result : each.results)
    hash = ((hash ^ hash >> 29) + result + 1) * 0x9e3779b97f4a7c15;
  if (each.bits == 0) printf("%s = %016llx", each.name, hash);
  if (each.bits != 0) printf("%s ~ %d %g %g", each.name, each.bits, each.ulps, each.absolute);
  for (int i = 0; i < (each.bits != 0 ? kSamples : all ? kThreads : 0); ++i)
    printf(" %llx", each.results[i]);
  printf("\n");
}

int main(int argc, char** argv) {
  std::vector<Operands> operands;
  for (int thread = 0; thread < kThreads; ++thread) operands.push_back(operands_of(thread));
  Operands* device_operands;
  Case* cases;
  cudaMalloc(&device_operands, kThreads * sizeof(Operands));
  cudaMemcpy(device_operands, operands.data(), kThreads * sizeof(Operands), cudaMemcpyHostToDevice);
  cudaMalloc(&cases, kMostCases * sizeof(Case));
  cudaMemset(cases, 0, kMostCases * sizeof(Case));
  run<<<kThreads / 128, 128>>>(cases, device_operands);
  if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) return 1;
  std::vector<Case> results(kMostCases);
  cudaMemcpy(results.data(), cases, kMostCases * sizeof(Case), cudaMemcpyDeviceToHost);
  for (const Case* each = results.data(); each->name[0] != 0; ++each)
    print(*each, argc > 1 && strcmp(argv[1], "--all") == 0);
  cudaFree(cases);
  cudaFree(device_operands);
}
