// Doubles a matrix, as a program written for libwb would. It includes nothing else on purpose.

#include <wb.h>

// libwb leaves these names free.
enum Device { CPU, GPU };
static void Compute(float* values, int count) {
  for (int i = 0; i < count; ++i) values[i] *= 2;
}
#define DEBUG 1

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int rows, columns;
  float* values = reinterpret_cast<float*>(wbImport(wbArg_getInputFile(args, 0), &rows, &columns));
  const string shape = wbString(rows, " x ", columns);
  wbLog(DEBUG, "The input is ", shape, ", in ", (uint)ceil(rows / 2.0), " parts");
  wbAssert(rows < 0);

  wbTime_start(Compute, "Doubling ", rows, " rows");
  Compute(values, std::min(rows * columns, 1000));
  wbTime_stop(GPU, "never started");
  wbTime_stop(Compute, "Doubling ", rows, " rows");

  wbSolution(args, values, rows, columns);
  wbFree(values);
  return getenv("EXIT_WITH_7") ? 7 : 0;
}
