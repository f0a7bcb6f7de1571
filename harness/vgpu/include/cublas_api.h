/* Another name for cuBLAS. */
#include "cublas_v2.h"
