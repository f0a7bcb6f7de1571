/* Enough of the device's names for the host compiler to check a CUDA file's syntax. It then gives
   an opinion on plain C++ that clang refuses. Nothing here is ever run. */
#pragma once

#include <assert.h>
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define __CUDACC__ 1
#define __noinline__

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;

void __syncthreads(), __syncwarp(unsigned = 0), __threadfence(), __threadfence_block();
float rsqrtf(float), __fdividef(float, float), __saturatef(float);
int __popc(unsigned), __clz(int), __ffs(int);
unsigned __activemask(), __ballot_sync(unsigned, int);
template <class A, class B>
auto min(A a, B b) -> decltype(a + b);
template <class A, class B>
auto max(A a, B b) -> decltype(a + b);

/* clang-format off */
#define __WG_STAND_IN(name)         \
  template <class T, class... Rest> \
  T name(T*, Rest...);
__WG_STAND_IN(atomicAdd)
__WG_STAND_IN(atomicSub)
__WG_STAND_IN(atomicMin) __WG_STAND_IN(atomicMax) __WG_STAND_IN(atomicCAS) __WG_STAND_IN(atomicExch)
    __WG_STAND_IN(atomicInc) __WG_STAND_IN(atomicOr)
#undef __WG_STAND_IN
#define __WG_STAND_IN(name)         \
  template <class T, class... Rest> \
  T name(unsigned, T, Rest...);
        __WG_STAND_IN(__shfl_sync) __WG_STAND_IN(__shfl_up_sync) __WG_STAND_IN(__shfl_down_sync)
            __WG_STAND_IN(__shfl_xor_sync)
#undef __WG_STAND_IN
