// Parameters: A is m by k and B is k by n (m and k default to n), with values within +-range.
// With `values: whole`, the case is for check_whole.cpp and has no expected file.
//
// A float32 sum of t products, in any order and with or without fused multiply-adds, is within
// t u / (1 - t u) times the sum of the products' sizes, where u = 2^-24. That is each cell's bound.

#include <kit/generator.h>

#include <cmath>

namespace {

using Matrix = std::vector<float>;

struct Sizes {
  size_t m, k, n;
};

struct Product {
  Matrix cells;
  Matrix bounds;
};

/// Thousandths keep the files short, and almost none of them fits in fewer bits than float32's.
Matrix random_matrix(kit::Random& random, size_t count, double range) {
  const int64_t largest = std::llround(range * 1000);
  Matrix matrix(count);
  for (float& value : matrix) {
    const int64_t thousandths = random.between(1, largest);
    value = static_cast<float>(random.below(2) == 0 ? thousandths : -thousandths) / 1000;
  }
  return matrix;
}

/// The bound grows with the terms of a sum, until it would let half precision pass. Adding zero is
/// exact, so a few rows with only 16 terms keep a tight bound at any size.
void thin_some_rows(kit::Random& random, Matrix& a, Sizes size) {
  constexpr size_t kTerms = 16;
  if (size.k <= 4 * kTerms) return;
  for (size_t row = 7; row < size.m; row += 61) {
    const size_t spacing = size.k / kTerms;
    const size_t kept = random.below(spacing);
    for (size_t i = 0; i < size.k; ++i) {
      if (i % spacing != kept) a[row * size.k + i] = 0;
    }
  }
}

Product reference(const Matrix& a, const Matrix& b, Sizes size) {
  constexpr double kUnit = 0x1p-24;
  Product product;
  for (size_t row = 0; row < size.m; ++row) {
    std::vector<double> sums(size.n);
    std::vector<double> magnitudes(size.n);
    double roundings = 1;  // the expected value is itself stored as a float
    for (size_t i = 0; i < size.k; ++i) {
      const double left = a[row * size.k + i];
      if (left == 0) continue;
      ++roundings;
      for (size_t col = 0; col < size.n; ++col) {
        const double term = left * b[i * size.n + col];  // exact
        sums[col] += term;
        magnitudes[col] += std::fabs(term);
      }
    }
    // The last factor covers the rounding of these doubles, and of the bound.
    const double share = roundings * kUnit / (1 - roundings * kUnit) * 1.001;
    for (size_t col = 0; col < size.n; ++col) {
      product.cells.push_back(static_cast<float>(sums[col]));
      product.bounds.push_back(static_cast<float>(share * magnitudes[col]));
    }
  }
  return product;
}

/// Each product is a 12-bit number times +-1, so with up to 4,096 terms float32 holds every partial
/// sum exactly, in any order. Half precision and TF32 have 11 bits. A and B take turns to hold the
/// long numbers, so that neither can be stored in fewer bits.
void write_whole_numbers(kit::Generator& gen, Sizes size) {
  constexpr int kLargest = 4095;
  if (size.k > kLargest + 1) kit::fail("sums of whole numbers are exact only for k up to 4096");
  const auto draw = [&](bool is_long) -> float {
    return is_long ? gen.random.between(-kLargest, kLargest) : 2 * gen.random.between(0, 1) - 1;
  };
  Matrix a(size.m * size.k), b(size.k * size.n);
  for (size_t cell = 0; cell < a.size(); ++cell) a[cell] = draw(cell % size.k % 2 == 0);
  for (size_t cell = 0; cell < b.size(); ++cell) b[cell] = draw(cell / size.n % 2 == 1);
  gen.input("input0.raw", a, {size.m, size.k});
  gen.input("input1.raw", b, {size.k, size.n});

  const Sizes some_rows{size.m < 8 ? size.m : 8, size.k, size.n};
  gen.timed([&] { return reference(a, b, some_rows); }, 1.0 * size.m / some_rows.m);
}

}  // namespace

int main(int argc, char** argv) {
  kit::Generator gen(argc, argv);
  const int64_t n = gen.integer("n");
  const Sizes size{static_cast<size_t>(gen.integer("m", n)),
                   static_cast<size_t>(gen.integer("k", n)), static_cast<size_t>(n)};
  if (gen.text("values", "") == "whole") {
    write_whole_numbers(gen, size);
    return 0;
  }
  const double range = gen.number("range", 1);
  Matrix a = random_matrix(gen.random, size.m * size.k, range);
  const Matrix b = random_matrix(gen.random, size.k * size.n, range);
  thin_some_rows(gen.random, a, size);
  const Product product = gen.timed([&] { return reference(a, b, size); });

  gen.input("input0.raw", a, {size.m, size.k});
  gen.input("input1.raw", b, {size.k, size.n});
  gen.expected("output.raw", product.cells, {size.m, size.n});
  gen.expected("bounds.raw", product.bounds, {size.m, size.n});
}
