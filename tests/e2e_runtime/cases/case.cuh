#pragma once

// Faults in host code and CUDA calls, each with its correct twin, as support/fault_cases.h reads them.
// clang-format off

#include <cooperative_groups.h>

#include <cassert>
#include <chrono>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "../case_table.cuh"

extern "C" void warpgrade_answer_handed_in(const void*, size_t, const char*, int);

constexpr int kCount = 32;
constexpr size_t kBytes = kCount * sizeof(int);
constexpr cudaMemcpyKind kIn = cudaMemcpyHostToDevice, kOut = cudaMemcpyDeviceToHost;

int *device, *other, *pinned, *managed, *host;
cudaStream_t first, second;
volatile int sink;

__constant__ int table[4];

__global__ void fill(int* out) { out[threadIdx.x] = threadIdx.x; }
__global__ void fill_every_other(int* out) { out[2 * threadIdx.x] = 1; }
__global__ void look_up(int* out, const int* places) { out[places[threadIdx.x] + threadIdx.x] = 1; }
__global__ void speak() { printf("from the kernel\n"); }

int main(int, char** argv) {
  host = static_cast<int*>(calloc(kBytes, 1));
  cudaMalloc(&device, kBytes);
  cudaMemcpy(device, host, kBytes, kIn);
  cudaMalloc(&other, kBytes);
  cudaMallocHost(&pinned, kBytes);
  cudaMallocManaged(&managed, kBytes);
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaDeviceSynchronize();
  cases.at(argv[1])(argv[2] == std::string("faulty"));
  cudaFree(device);
  cudaFree(other);
  cudaFree(managed);
  cudaFreeHost(pinned);
}
