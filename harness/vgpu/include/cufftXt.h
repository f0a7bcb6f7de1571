/* cuFFT's extended API. Its callbacks and its plans for several devices are in
   unsupported-names.txt. */
#pragma once

#include "cufft.h"

__WG_LIBRARY_BEGIN
cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, cudaDataType input_type,
                                long long* onembed, long long ostride, long long odist,
                                cudaDataType output_type, long long batch, size_t* work,
                                cudaDataType execution_type);
cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction);
__WG_LIBRARY_END
