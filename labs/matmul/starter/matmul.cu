#include <wb.h>

// TODO: a kernel that computes C = A x B, where A is m by k and B is k by n.

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int m = 0, k = 0, n = 0;
  float* a = (float*)wbImport(wbArg_getInputFile(args, 0), &m, &k);
  float* b = (float*)wbImport(wbArg_getInputFile(args, 1), &k, &n);
  float* c = (float*)calloc((size_t)m * n, sizeof(float));

  wbTime_start(Copy, "Copying A and B to the device");
  // TODO: allocate device memory, and copy A and B to it.
  wbTime_stop(Copy, "Copying A and B to the device");

  wbTime_start(Compute, "Multiplying");
  // TODO: launch your kernel.
  wbTime_stop(Compute, "Multiplying");

  wbTime_start(Copy, "Copying C back");
  // TODO: copy C back, and free the device memory.
  wbTime_stop(Copy, "Copying C back");

  wbSolution(args, c, m, n);
  free(c);
  free(b);
  free(a);
  return 0;
}
