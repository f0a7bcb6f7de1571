// The inputs and the check that the CUDA and OpenCL matmul programs share.
#pragma once

#include <cstdio>
#include <ctime>
#include <vector>

constexpr int kTile = 16;

/// Small whole numbers, so that every order of summation gives the same product.
inline std::vector<float> make_matrix(int size, int period) {
  std::vector<float> cells(size * size);
  for (int i = 0; i < size * size; ++i) cells[i] = static_cast<float>(i % period);
  return cells;
}

/// Prints the time taken, and returns main's result: 0 if a cell of each row is right.
inline int report(std::clock_t start, std::clock_t end, const float* a, const float* b,
                  const float* c, int size, int rows) {
  std::printf("seconds %g\n", static_cast<double>(end - start) / CLOCKS_PER_SEC);
  for (int row = 0; row < rows; ++row) {
    const int column = row * 37 % size;
    float sum = 0;
    for (int k = 0; k < size; ++k) sum += a[row * size + k] * b[k * size + column];
    if (c[row * size + column] != sum) return 1;
  }
  return 0;
}
