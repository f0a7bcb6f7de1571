// kernels_plain KERNEL SIZE: the work of kernels.cu, as the loop that a textbook starts from.

#include "workload.h"

static void compute(Workload& work) {
  const int n = work.n;
  const float *a = work.a.data(), *b = work.b.data();
  const int *keys = work.keys.data(), *starts = work.starts.data();
  float* out = work.out.data();
  if (work.kernel == "histogram") {
    unsigned bins[kBlock] = {};
    for (int i = 0; i < n; ++i) ++bins[keys[i]];
    std::memcpy(out, bins, sizeof bins);
  } else if (work.kernel == "reduction") {
    for (int block = 0; block < n / kBlock; ++block) {
      float sum = 0;
      for (int i = 0; i < kBlock; ++i) sum += a[block * kBlock + i];
      out[block] = sum;
    }
  } else if (work.kernel == "spmv") {
    for (int row = 0; row < n; ++row) {
      float sum = 0;
      for (int i = starts[row]; i < starts[row + 1]; ++i) sum += a[i] * b[keys[i]];
      out[row] = sum;
    }
  } else if (work.kernel == "stencil") {
    for (int y = 1; y < n - 1; ++y) {
      for (int i = y * n + 1; i < y * n + n - 1; ++i)
        out[i] = a[i - n] + a[i - 1] + a[i + 1] + a[i + n] - 4 * a[i];
    }
  } else {
    for (int row = 0; row < n; ++row) {
      for (int column = 0; column < n; ++column) {
        float sum = 0;
        for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
        out[row * n + column] = sum;
      }
    }
  }
}

int main(int, char** argv) {
  Workload work(argv);
  const std::clock_t start = std::clock();
  compute(work);
  print_seconds_since(start);
  work.print_digest();
}
