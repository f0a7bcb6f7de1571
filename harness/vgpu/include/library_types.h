/* What CUDA's libraries share. */
#pragma once

#include "cuda_runtime.h"

typedef enum cudaDataType_t {
  CUDA_R_32F,
  CUDA_R_64F,
  CUDA_R_16F,
  CUDA_R_8I,
  CUDA_C_32F,
  CUDA_C_64F,
  CUDA_C_16F,
  CUDA_C_8I,
  CUDA_R_8U,
  CUDA_C_8U,
  CUDA_R_32I,
  CUDA_C_32I,
  CUDA_R_32U,
  CUDA_C_32U,
  CUDA_R_16BF,
  CUDA_C_16BF
} cudaDataType,
    cudaDataType_t;

typedef enum libraryPropertyType_t {
  MAJOR_VERSION,
  MINOR_VERSION,
  PATCH_LEVEL
} libraryPropertyType;

#ifdef __cplusplus
#define __WG_LIBRARY_BEGIN \
  extern "C" {             \
  _Pragma("GCC visibility push(default)")
#define __WG_LIBRARY_END        \
  _Pragma("GCC visibility pop") \
  }
#else
#define __WG_LIBRARY_BEGIN
#define __WG_LIBRARY_END
#endif

#define __WG_SPREAD(...) __VA_ARGS__

__WG_LIBRARY_BEGIN
/* Ends the program as unsupported, naming `what`. */
int __cudaLacks(const char* what);
__WG_LIBRARY_END

/* Stands for a call that the virtual GPU lacks, so that only a program that reaches it is stopped.
 */
#define __WG_LACKS(Status, name) ((Status)__cudaLacks(#name))
