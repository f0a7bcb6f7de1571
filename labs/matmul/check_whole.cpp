// Checks every cell of a product of whole numbers without computing the product, which for
// 4096 x 4096 would take the CPU a minute for each timed run.
//
// This is Freivalds' test: if C = A B then C x = A (B x) for any vector x. The sums are exact,
// modulo 2^64, and x is random and unknown to the program, so a wrong C passes with a chance below
// 2^-38.

#include <kit/checker.h>
#include <kit/random.h>

#include <vector>

namespace {

using Matrix = kit::Table<float>;
using Vector = std::vector<uint64_t>;

/// Every right cell is a whole number below 2^24. Anything else, NaN too, becomes 2^24.
int64_t whole(float cell) {
  constexpr int64_t kNeverRight = 1 << 24;
  if (!(cell > -kNeverRight && cell < kNeverRight)) return kNeverRight;
  const auto truncated = static_cast<int64_t>(cell);
  return truncated == cell ? truncated : kNeverRight;
}

Vector times(const Matrix& matrix, const Vector& vector) {
  Vector product(matrix.rows);
  for (size_t row = 0; row < matrix.rows; ++row) {
    const float* cells = &matrix.values[row * matrix.cols];
    uint64_t sum = 0;
    for (size_t col = 0; col < matrix.cols; ++col) sum += whole(cells[col]) * vector[col];
    product[row] = sum;
  }
  return product;
}

std::string first_wrong_cell(const Matrix& a, const Matrix& b, const Matrix& c, size_t row) {
  std::vector<int64_t> right(b.cols);
  for (size_t i = 0; i < b.rows; ++i) {
    const int64_t left = whole(a.values[row * a.cols + i]);
    for (size_t col = 0; col < b.cols; ++col)
      right[col] += left * whole(b.values[i * b.cols + col]);
  }
  const float* given = &c.values[row * c.cols];
  size_t col = 0;
  while (whole(given[col]) == right[col]) ++col;
  char text[160];
  std::snprintf(text, sizeof text, "C[%zu][%zu] is %.9g, and in float32 should be exactly %.0f",
                row, col, given[col], static_cast<double>(right[col]));
  return text;
}

}  // namespace

int main(int argc, char** argv) {
  const kit::Checker check(argc, argv);
  const Matrix a = check.input<float>(0), b = check.input<float>(1), c = check.answer<float>();
  if (c.rows != a.rows || c.cols != b.cols) {
    return check.wrong("C should be " + std::to_string(a.rows) + " x " + std::to_string(b.cols));
  }

  kit::Random random(~check.seed);  // not the numbers that made the inputs
  Vector x(b.cols);
  for (uint64_t& element : x) element = random.bits();
  const Vector given = times(c, x), right = times(a, times(b, x));
  for (size_t row = 0; row < c.rows; ++row) {
    if (given[row] != right[row]) return check.wrong(first_wrong_cell(a, b, c, row));
  }
  return check.right();
}
