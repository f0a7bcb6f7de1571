// __nv_bfloat16 and __nv_bfloat162.
#pragma once

#include "cuda_fp16.h"

#define __WG_NARROW __nv_bfloat16
#define __WG_WORD bfloat16
#define __WG_FORMAT "bf16"
#define __WG_FRACTION_BITS 7
#include "warpgrade/narrow_float.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
