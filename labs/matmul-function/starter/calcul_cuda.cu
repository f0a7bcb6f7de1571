#include "calcul_cuda.h"

// TODO: a kernel that multiplies two width x width matrices.

void matrixMulOnDevice(float* result, const float* left, const float* right, int width) {
  // TODO: copy left and right to the device, launch your kernel, copy the product into result, and
  // free the device memory.
}
