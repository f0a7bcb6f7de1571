#pragma once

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
