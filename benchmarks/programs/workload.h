// The inputs that the CUDA, OpenCL and plain programs share. Each takes KERNEL SIZE first, and
// prints a digest of its output, which must be the same in all three.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string>
#include <vector>

constexpr int kTile = 16;
constexpr int kBlock = kTile * kTile;
constexpr int kHistogramBlocks = 128;

/// Values are small whole numbers, so that every order of summation gives the same result.
struct Workload {
  std::string kernel;
  int n;
  std::vector<float> a{0}, b{0}, out;
  std::vector<int> keys{0}, starts{0};
  int blocks[2] = {1, 1};
  int threads[2] = {kBlock, 1};

  explicit Workload(char** argv) : kernel(argv[1]), n(std::atoi(argv[2])) {
    if (kernel == "histogram") {
      keys = scattered(n, kBlock);
      out.resize(kBlock);
      blocks[0] = kHistogramBlocks;
    } else if (kernel == "reduction") {
      a = periodic(n, 7);
      blocks[0] = n / kBlock;
      out.resize(blocks[0]);
    } else if (kernel == "spmv") {
      for (int row = 0; row < n; ++row) starts.push_back(starts.back() + 4 + row * 7 % 25);
      keys = scattered(starts.back(), n);
      a = periodic(starts.back(), 7);
      b = periodic(n, 5);
      out.resize(n);
      blocks[0] = n / kBlock;
    } else {
      a = periodic(n * n, 7);
      if (kernel != "stencil") b = periodic(n * n, 5);
      out.resize(a.size());
      blocks[0] = blocks[1] = n / kTile;
      threads[0] = threads[1] = kTile;
    }
  }

  static std::vector<float> periodic(int count, int period) {
    std::vector<float> values(count);
    float* const each = values.data();
    for (int i = 0; i < count; ++i) each[i] = static_cast<float>(i % period);
    return values;
  }

  static std::vector<int> scattered(int count, int limit) {
    std::vector<int> values(count);
    int* const each = values.data();
    unsigned long long state = 1;
    for (int i = 0; i < count; ++i) {
      state = state * 6364136223846793005ULL + 1442695040888963407ULL;
      each[i] = static_cast<int>((state >> 33) % limit);
    }
    return values;
  }

  void print_digest() const {
    unsigned digest = 0;
    for (const float *cell = out.data(), *end = cell + out.size(); cell != end; ++cell) {
      unsigned bits = 0;
      std::memcpy(&bits, cell, sizeof bits);
      digest = (digest ^ digest >> 15) * 2654435761U + bits;
    }
    std::printf("digest %u\n", digest);
  }
};

inline void print_seconds_since(std::clock_t start) {
  std::printf("seconds %g\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}
