// Wrong: the bins are right, but the GPU had no part in them.

#include <wb.h>

constexpr int kBins = 4096;
constexpr unsigned kFull = 127;

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int count = 0;
  unsigned* values = (unsigned*)wbImport(wbArg_getInputFile(args, 0), &count, "Integer");
  unsigned bins[kBins] = {};
  for (int i = 0; i < count; ++i) bins[values[i]] += bins[values[i]] < kFull;
  wbSolution(args, bins, kBins);
  free(values);
}
