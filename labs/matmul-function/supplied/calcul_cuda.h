#ifndef CALCUL_CUDA_H
#define CALCUL_CUDA_H

#ifdef __cplusplus
extern "C" {
#endif

/* result = left x right. All three are host arrays of width * width floats, row by row. */
void matrixMulOnDevice(float* result, const float* left, const float* right, int width);

#ifdef __cplusplus
}
#endif

#endif
