#include "knn_support.h"

// A Row is 21 ints: its features, then its label.
const char* kSource = R"(
__kernel void classify(__global const int* rows, int count, int k, __global int* predictions) {
  // TODO: find the k nearest rows of the other folds, and count their votes.
}
)";

Row rows[kMostRows];
int predictions[kMostRows];

int main() {
  unsigned seed;
  int k;
  read_settings(&seed, &k);
  const int count = read_rows(rows);

  // TODO: shuffle the rows.

  const Device device = open_device(kSource, "classify");

  // TODO: make the buffers, set the kernel's arguments, run it and read the predictions back.

  write_results(rows, predictions, count);
}
