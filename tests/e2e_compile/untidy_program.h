#pragma once

// One program with all the habits that real submissions have, to be built on every back end.

#include <string>
#include <vector>

#include "source/file.h"

namespace warpgrade::test {

inline std::string as_utf16_with_crlf(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) {
    if (c == '\n') bytes += {'\r', '\0'};
    bytes += {c, '\0'};
  }
  return bytes;
}

inline constexpr const char* kUntidyMain = R"(#include "stdafx.h"
#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#ifndef __CUDACC__
#define __CUDACC__
#endif
#include <Math.h>
#include <Windows.h>
#include <conio.h>
#include "../wb.h"
#include "..\Kernels\SCALE.cu"
using namespace std;

extern "C" int from_c(void);
int from_cpp();
int forgets_to_return() { printf("%s\n", __FILE__); }

void main() {
  register int count = 4;
  const long big = count;
  const float narrowed[] = {big, 0.1 * count};
  unsigned *values, host[4] = {1, 50, 100, unsigned int(narrowed[0])};
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  cudaMalloc((void**)&values, sizeof host);
  cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
  scale << <1, count >> > (values);
  cudaThreadSynchronize();
  cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
  forgets_to_return();
  printf("%u %u %u %u %d %d\n", host[0], host[1], host[2], host[3], from_c() + from_cpp(),
         properties.clockRate > 0 && GetTickCount64() > 0);
  cudaFree(values);
  system("pause");
  _getch();
  return;
}
)";

inline constexpr const char* kUntidyKernel = R"(__device__ unsigned twice(unsigned value);
__global__ void scale(unsigned* values) {
  extern __shared__ unsigned sized[4];
#pragma unroll
  sized[threadIdx.x] = min(twice(values[threadIdx.x]), 127);
  values[threadIdx.x] = __shfl(sized[threadIdx.x], threadIdx.x);
}
)";

inline std::vector<source::SourceFile> untidy_program() {
  return {
      {"lab 7: a+b/main $(1).c", std::string("\xEF\xBB\xBF") + kUntidyMain},
      {"kernels/scale.cu", as_utf16_with_crlf(kUntidyKernel)},
      {"ядро.CU",
       "// \xF3\xE4\xE2\xEE\xE5\xED\xE8\xE5\n__device__ unsigned twice(unsigned x) { return 2 * x; "
       "}"},
      {"plain.c",
       "#include <stdlib.h>\nint from_c(void) { int* new = calloc(1, 4); return abs(*new - 3); }"},
      {"plain.cpp",
       "int min(int a, int b) { return a + b; }\nint from_cpp() { return min(1, 3); }"},
      {"wb.h", "#error this copy must give way"},
      {"libwb/wbArg.cpp", "#error and so must this"},
  };
}

inline constexpr const char* kUntidyOutput = "lab 7: a+b/main $(1).c\n2 100 127 8 7 1\n";

}  // namespace warpgrade::test
