// make-class puts a NUMBER and a FAULT above this. The number makes each program a different one.
#include <wb.h>

enum Fault { none, wrong, one_warp, kernel_hangs, floods, unguarded, host_hangs, syntax };

__global__ void twice(const int* in, int* out, int count, int number) {
  const int i = threadIdx.x;
  if (i >= count && FAULT != unguarded) return;
  const int value = in[i];
  for (volatile int spin = FAULT == kernel_hangs; spin;) continue;
  if (i < count) out[i] = 2 * value + (FAULT == wrong) + number - NUMBER;
}

int main(int argc, char** argv) {
  static_assert(FAULT != syntax, "this program does not compile");
  wbArg_t args = wbArg_read(argc, argv);
  int count = 0;
  int* values = (int*)wbImport(wbArg_getInputFile(args, 0), &count, "Integer");
  while (FAULT == floods) puts("the same line, over and over and over and over again");
  for (volatile int spin = FAULT == host_hangs; spin;) continue;

  const size_t bytes = count * sizeof(int);
  int *in, *out;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemcpy(in, values, bytes, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, bytes);
  twice<<<1, FAULT == one_warp ? 32 : 64>>>(in, out, count, NUMBER);
  cudaMemcpy(values, out, bytes, cudaMemcpyDeviceToHost);
  wbSolution(args, values, count);
  cudaFree(in);
  cudaFree(out);
  free(values);
}
