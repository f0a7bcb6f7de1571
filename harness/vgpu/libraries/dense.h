#pragma once

// Arithmetic on matrices of doubles. Every sum is taken in one fixed order, without fused
// multiply-adds, so results are the same on every machine. A tuned BLAS would not promise that.

#include <complex>
#include <cstdint>
#include <vector>

namespace warpgrade::vgpu::libraries {

using Complex = std::complex<double>;

/// Column after column. A real matrix has no imaginary parts.
struct Dense {
  int64_t rows = 0;
  int64_t columns = 0;
  std::vector<double> real;
  std::vector<double> imaginary;

  Dense() = default;
  Dense(int64_t row_count, int64_t column_count, bool is_complex)
      : rows(row_count),
        columns(column_count),
        real(rows * columns),
        imaginary(is_complex ? real.size() : 0) {}

  bool is_complex() const { return !imaginary.empty(); }
  Complex at(int64_t row, int64_t column = 0) const {
    const int64_t index = column * rows + row;
    return {real[index], is_complex() ? imaginary[index] : 0};
  }
  void set(int64_t row, int64_t column, Complex value) {
    real[column * rows + row] = value.real();
    if (is_complex()) imaginary[column * rows + row] = value.imag();
  }
};

/// Unlike operator*, keeps a real infinity from making the imaginary part NaN.
inline Complex times(Complex a, Complex b) {
  if (a.imag() == 0 && b.imag() == 0) return a.real() * b.real();
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

Dense multiply(const Dense& a, const Dense& b);
/// to += factor * from, which have one shape.
void add_scaled(Dense& to, Complex factor, const Dense& from);
/// Overwrites `b` with inverse(a) b.
void solve_triangular(const Dense& a, bool is_lower, Dense& b);

}  // namespace warpgrade::vgpu::libraries
