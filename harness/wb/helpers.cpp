#include <numeric>

#include "compare/rule.h"
#include "wb/support.h"

namespace warpgrade::wb {
namespace {

template <class T>
T* malloc_copy(const std::vector<T>& values) {
  return static_cast<T*>(formats::Array::of(values).release());
}

}  // namespace
}  // namespace warpgrade::wb

void CSRToJDS(int dim, const int* csrRowPtr, const int* csrColIdx, const float* csrData,
              int** jdsRowPerm, int** jdsRowNNZ, int** jdsColStartIdx, int** jdsColIdx,
              float** jdsData) {
  const auto length = [&](int row) { return csrRowPtr[row + 1] - csrRowPtr[row]; };
  std::vector<int> order(dim);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](int a, int b) { return std::pair(-length(a), a) < std::pair(-length(b), b); });
  std::vector<int> lengths(dim);
  std::transform(order.begin(), order.end(), lengths.begin(), length);

  std::vector<int> starts;
  std::vector<int> columns;
  std::vector<float> values;
  for (int diagonal = 0; dim > 0 && diagonal < lengths[0]; ++diagonal) {
    starts.push_back(static_cast<int>(values.size()));
    for (int i = 0; i < dim && lengths[i] > diagonal; ++i) {
      columns.push_back(csrColIdx[csrRowPtr[order[i]] + diagonal]);
      values.push_back(csrData[csrRowPtr[order[i]] + diagonal]);
    }
  }
  using warpgrade::wb::malloc_copy;
  *jdsRowPerm = malloc_copy(order);
  *jdsRowNNZ = malloc_copy(lengths);
  *jdsColStartIdx = malloc_copy(starts);
  *jdsColIdx = malloc_copy(columns);
  *jdsData = malloc_copy(values);
}

wbBool wbEqualQ(double left, double right) {
  return !std::isnan(left) && warpgrade::compare::is_within(left, right, 1e-4 * std::abs(left));
}
