// Hands its integers back through a void*, so that only -t or the lab can tell their type.

#include <gputk.h>

int main(int argc, char** argv) {
  gpuTKArg_t args = gpuTKArg_read(argc, argv);
  int length;
  void* values = gpuTKImport(gpuTKArg_getInputFile(args, 0), &length, "Integer");
  gpuTKLog(TRACE, "length ", length);
  if (length > 0) gpuTKSolution(args, values, length);
  free(values);
}
