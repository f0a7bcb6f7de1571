// Every header of CCCL (Thrust, CUB and libcu++) starts by including one of this name, which asks
// what compiler is reading it. Students' programs are told nvcc; CCCL has to know that it is clang.
#pragma once

#include <cuda.h>

// Its profiler ranges would only slow the compiler.
#define CCCL_DISABLE_NVTX
// We lack <cuda_fp8.h>, and it would find that of a CUDA Toolkit among the system's headers.
#define CCCL_DISABLE_NVFP8_SUPPORT

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
