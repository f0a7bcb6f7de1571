#include "vgpu/libraries/dense.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "vgpu/device/core/vector_code.h"

namespace warpgrade::vgpu::libraries {
namespace {

// A tile of the result stays in registers while a stretch of the depth, packed, stays in the cache.
constexpr int64_t kTileRows = 16;
constexpr int64_t kTileColumns = 4;
constexpr int64_t kStretch = 256;

using Tile = std::array<std::array<double, kTileRows>, kTileColumns>;
using Columns = std::array<const double*, kTileColumns>;

[[gnu::always_inline]] inline void multiply_tile(const double* packed, const Columns* b,
                                                 int64_t depth, Tile* result) {
  Tile sums{};
  for (int64_t k = 0; k < depth; ++k) {
#pragma GCC unroll 4
    for (int64_t j = 0; j < kTileColumns; ++j) {
      const double factor = (*b)[j][k];
#pragma GCC unroll 16
      for (int64_t i = 0; i < kTileRows; ++i) sums[j][i] += packed[k * kTileRows + i] * factor;
    }
  }
  *result = sums;
}

/// c += sign * a b, for the parts of matrices that are m by k and k by n.
void add_product(double* c, double sign, const double* a, const double* b, int64_t m, int64_t n,
                 int64_t k) {
  static const auto tile_product = best_version<&multiply_tile>();
  std::vector<double> packed(kStretch * kTileRows);
  for (int64_t start = 0; start < k; start += kStretch) {
    const int64_t depth = std::min(kStretch, k - start);
    for (int64_t top = 0; top < m; top += kTileRows) {
      const int64_t height = std::min(kTileRows, m - top);
      for (int64_t i = 0; i < depth; ++i)
        std::copy_n(a + (start + i) * m + top, height, &packed[i * kTileRows]);
      for (int64_t left = 0; left < n; left += kTileColumns) {
        Columns columns;
        for (int64_t j = 0; j < kTileColumns; ++j)
          columns[j] = b + std::min(left + j, n - 1) * k + start;
        Tile tile;
        tile_product(packed.data(), &columns, depth, &tile);
        for (int64_t j = 0; j < std::min(kTileColumns, n - left); ++j) {
          for (int64_t i = 0; i < height; ++i) c[(left + j) * m + top + i] += sign * tile[j][i];
        }
      }
    }
  }
}

}  // namespace

Dense multiply(const Dense& a, const Dense& b) {
  Dense c(a.rows, b.columns, a.is_complex() || b.is_complex());
  const auto add = [&](std::vector<double>& to, double sign, const std::vector<double>& left,
                       const std::vector<double>& right) {
    if (left.empty() || right.empty()) return;
    add_product(to.data(), sign, left.data(), right.data(), a.rows, b.columns, a.columns);
  };
  add(c.real, 1, a.real, b.real);
  add(c.real, -1, a.imaginary, b.imaginary);
  add(c.imaginary, 1, a.real, b.imaginary);
  add(c.imaginary, 1, a.imaginary, b.real);
  return c;
}

void add_scaled(Dense& to, Complex factor, const Dense& from) {
  for (int64_t column = 0; column < to.columns; ++column) {
    for (int64_t row = 0; row < to.rows; ++row)
      to.set(row, column, to.at(row, column) + times(factor, from.at(row, column)));
  }
}

void solve_triangular(const Dense& a, bool is_lower, Dense& b) {
  const int64_t n = a.rows;
  for (int64_t column = 0; column < b.columns; ++column) {
    for (int64_t step = 0; step < n; ++step) {
      const int64_t k = is_lower ? step : n - 1 - step;
      const Complex pivot = a.at(k, k);
      const Complex x =
          pivot.imag() == 0 ? b.at(k, column) / pivot.real() : b.at(k, column) / pivot;
      b.set(k, column, x);
      for (int64_t row = is_lower ? k + 1 : 0; row < (is_lower ? n : k); ++row)
        b.set(row, column, b.at(row, column) - times(a.at(row, k), x));
    }
  }
}

}  // namespace warpgrade::vgpu::libraries
