/* CUDA for Warpgrade's virtual GPU, written from the public API documentation. Every CUDA file is
   compiled with this header first, as nvcc does. C and C++ files get the host API alone. */
#pragma once

#define __CUDA_RUNTIME_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {
#include "warpgrade/cpp_api.h"
#include "warpgrade/texels.h"
}
#endif

#ifdef __CUDA__
/* The device's maths comes before <cmath>. clang lets kernels call any constexpr function that has
   no device overload yet, and <cmath>'s end in library calls that a GPU does not have. */
#include "warpgrade/folded.h"
#include "warpgrade/libm.h"
#include "warpgrade/libstdcxx.h"

/* Programs rely on what nvcc's own first header happens to include. */
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "warpgrade/libc.h"

#include <cmath>
#include <cstdlib>
#include <new>
#include <type_traits>
#include <utility>

#include "device_launch_parameters.h"
#include "warpgrade/atomics.h"
#include "warpgrade/float_intrinsics.h"
#include "warpgrade/integer_intrinsics.h"
#include "warpgrade/math_extras.h"
#include "warpgrade/memory_intrinsics.h"
#include "warpgrade/min_max.h"
#include "warpgrade/ordered_atomics.h"
#include "warpgrade/sync.h"
#include "warpgrade/texture_functions.h"
#endif
