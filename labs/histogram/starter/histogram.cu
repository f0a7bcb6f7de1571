#include <wb.h>

constexpr int kBins = 4096;
constexpr unsigned kFull = 127;

// TODO: a kernel that counts the values, and a way to limit each bin to kFull.

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int count = 0;
  unsigned* values = (unsigned*)wbImport(wbArg_getInputFile(args, 0), &count, "Integer");
  unsigned* bins = (unsigned*)calloc(kBins, sizeof(unsigned));

  wbTime_start(Copy, "Copying the values to the device");
  // TODO: allocate device memory, and copy the values to it.
  wbTime_stop(Copy, "Copying the values to the device");

  wbTime_start(Compute, "Counting");
  // TODO: launch your kernels.
  wbTime_stop(Compute, "Counting");

  wbTime_start(Copy, "Copying the bins back");
  // TODO: copy the bins back, and free the device memory.
  wbTime_stop(Copy, "Copying the bins back");

  wbSolution(args, bins, kBins);
  free(bins);
  free(values);
  return 0;
}
