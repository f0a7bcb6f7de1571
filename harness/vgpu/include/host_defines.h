/* CUDA's keywords. Outside CUDA files they mean nothing, so that shared headers still compile. */
#pragma once

#ifdef __CUDA__
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
/* Without this, CUB compiles the kernels of every generation of GPU, which takes twice as long. */
#define __CUDA_ARCH_LIST__ 800

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
/* clang has no managed variables. The runtime knows ours by the section of their host copies. */
#ifdef __CUDA_ARCH__
#define __managed__ __device__
#else
#define __managed__ __device__ __attribute__((section("warpgrade_managed"), aligned(16)))
#endif
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
#define __maxnreg__(count)
/* These expand to their own undeclared names, so that the error names what is unsupported. */
#define __cluster_dims__(...) __align__(__cluster_dims__)
#define __block_size__(...) __align__(__block_size__)
#define CUDARTAPI
#define CUDART_CB

/* Our functions are inlined and have no lines of their own, so a finding inside one lands on the
   line that called it. */
#ifdef __clang__
#define __WG_INLINE __inline__ __attribute__((always_inline, nodebug))
#else
#define __WG_INLINE __inline__ __attribute__((always_inline, artificial))
#endif
#define __WG_HOST static __WG_INLINE
#define __WG_DEVICE static __device__ __WG_INLINE
#define __WG_BOTH static __host__ __device__ __WG_INLINE
#define __WG_DEVICE_MEMBER __device__ __WG_INLINE
#define __WG_BOTH_MEMBER __host__ __device__ __WG_INLINE

#ifdef __cplusplus
#define __WG_DEFAULT(value) = value
#else
#define __WG_DEFAULT(value)
#endif
