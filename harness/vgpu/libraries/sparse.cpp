#include <fmt/core.h>

#include "vgpu/libraries/operations.h"

namespace warpgrade::vgpu::libraries {
namespace {

[[noreturn]] void refuse_index(Operands& operands, const std::string& problem) {
  operands.report(operands.finding(
      Kind::out_of_bounds, "is given a sparse matrix " + problem,
      "Check the index base, the index type and the number of values. CSR has one offset more "
      "than it has rows; they never fall, and the last is the number of values."));
  throw Operands::Fault{};
}

/// For each value, the row that the offsets put it in; -1 if they leave it out.
std::vector<int64_t> rows_from_offsets(const std::vector<double>& offsets, int32_t base,
                                       int64_t count, Operands& operands) {
  std::vector<int64_t> rows(count, -1);
  for (size_t row = 0; row + 1 < offsets.size(); ++row) {
    const double first = offsets[row] - base;
    const double end = offsets[row + 1] - base;
    if (!(first >= 0 && first <= end && end <= static_cast<double>(count))) {
      refuse_index(operands, fmt::format("of {} values, whose offsets {} and {} are {} and {}",
                                         count, row, row + 1, offsets[row], offsets[row + 1]));
    }
    std::fill(rows.begin() + static_cast<int64_t>(first), rows.begin() + static_cast<int64_t>(end),
              row);
  }
  return rows;
}

}  // namespace

Dense multiply_sparse(const Request& request, Operands& operands, int64_t item) {
  const SparseShape& shape = request.sparse;
  const Dense values = operands.load(request.a);
  const std::vector<double> major = operands.load(shape.major).real;
  const std::vector<double> minor = operands.load(shape.minor).real;
  const Dense b = operands.load(request.b, item, true);
  const bool is_transposed = shape.is_transposed != 0;
  const auto count = static_cast<int64_t>(minor.size());
  const int64_t height = is_transposed ? shape.columns : shape.rows;
  Operands::require(values.rows == count && values.columns == 1 && height >= 0 &&
                    height <= INT32_MAX && b.rows == (is_transposed ? shape.rows : shape.columns) &&
                    (shape.has_offsets != 0 || major.size() == minor.size()));
  const std::vector<int64_t> rows = shape.has_offsets != 0
                                        ? rows_from_offsets(major, shape.base, count, operands)
                                        : std::vector<int64_t>();
  Dense product(height, b.columns, values.is_complex() || b.is_complex());
  for (int64_t i = 0; i < count; ++i) {
    if (shape.has_offsets != 0 && rows[i] < 0) continue;
    const double row =
        shape.has_offsets != 0 ? static_cast<double>(rows[i]) : major[i] - shape.base;
    const double column = minor[i] - shape.base;
    if (!(row >= 0 && row < static_cast<double>(shape.rows) && column >= 0 &&
          column < static_cast<double>(shape.columns))) {
      refuse_index(operands,
                   fmt::format("of {} by {}, whose value {} is at ({}, {}), counting from 0",
                               shape.rows, shape.columns, i, row, column));
    }
    const auto to = static_cast<int64_t>(is_transposed ? column : row);
    const auto from = static_cast<int64_t>(is_transposed ? row : column);
    for (int64_t j = 0; j < b.columns; ++j)
      product.set(to, j, product.at(to, j) + times(values.at(i), b.at(from, j)));
  }
  return product;
}

}  // namespace warpgrade::vgpu::libraries
