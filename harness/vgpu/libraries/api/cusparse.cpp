// cuSPARSE's descriptors, and its products of a sparse matrix and a dense operand.

#include <cusparse.h>

#include "vgpu/libraries/api/library_call.h"

namespace warpgrade::vgpu::host {
namespace {

struct SparseContext {
  cudaStream_t stream = nullptr;
  bool scalars_on_device = false;
};

/// A CSC matrix is kept as the transpose of a CSR one.
struct SparseMatrix {
  libraries::SparseShape shape;
  libraries::View values;
};

struct DenseOperand {
  libraries::View view;
};

struct OldDescription {};

struct SparseProduct {
  cusparseOperation_t op_a;
  cusparseOperation_t op_b;
  const void* alpha;
  const void* a;
  const void* b;
  const void* beta;
  const void* c;
  cudaDataType compute;
};

/// A workspace is never used, but a program may not expect a size of zero.
constexpr size_t kSparseWorkspace = 16;

[[noreturn]] void reject_sparse(std::string reason) {
  throw Rejection{WARPGRADE_STATUS(CUSPARSE_STATUS_INVALID_VALUE), std::move(reason),
                  "Check the sizes in the descriptors, and the order of the arguments."};
}

cusparseStatus_t sparse_call(const char* name, const std::function<void(Call&)>& body) {
  return static_cast<cusparseStatus_t>(library_call(name, CUSPARSE_STATUS_EXECUTION_FAILED, body));
}

template <class Object>
Object& described(const void* handle) {
  return the<Handles<Object>>().get(handle, WARPGRADE_STATUS(CUSPARSE_STATUS_INVALID_VALUE));
}

template <class Handle, class Make>
cusparseStatus_t describe(const char* name, Handle* handle, Make make) {
  return sparse_call(name, [&](Call&) {
    if (handle == nullptr) reject_sparse("it has a null pointer for its result");
    the<Handles<decltype(make())>>().add(handle, make());
  });
}

template <class Object>
cusparseStatus_t forget(const char* name, const void* handle) {
  return sparse_call(name, [&](Call&) { the<Handles<Object>>().erase(handle); });
}

libraries::View indices(const char* role, const void* pointer, cusparseIndexType_t type,
                        int64_t count) {
  using enum libraries::Element;
  return Operand{role, type == CUSPARSE_INDEX_64I ? s64 : s32, pointer}.vector(count);
}

SparseMatrix sparse_matrix(libraries::SparseShape shape, const void* values, cudaDataType type) {
  if (shape.rows < 0 || shape.columns < 0 || shape.minor.rows < 0)
    reject_sparse("one of its sizes is negative");
  return {shape, Operand{"the values", element_of(type), values}.vector(shape.minor.rows)};
}

libraries::Request sparse_request(const SparseContext& context, const SparseProduct& product) {
  const auto& a = described<SparseMatrix>(product.a);
  libraries::Request request{.operation = libraries::Operation::sparse_product,
                             .a = a.values,
                             .b = described<DenseOperand>(product.b).view,
                             .c = described<DenseOperand>(product.c).view,
                             .sparse = a.shape};
  request.d = request.c;
  if (product.op_a != CUSPARSE_OPERATION_NON_TRANSPOSE) request.sparse.is_transposed ^= 1;
  if (product.op_b != CUSPARSE_OPERATION_NON_TRANSPOSE) request.b = request.b.transposed();
  request.a.conjugates = product.op_a == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE ? 1 : 0;
  request.b.conjugates = product.op_b == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE ? 1 : 0;
  std::pair size(a.shape.rows, a.shape.columns);
  if (request.sparse.is_transposed != 0) std::swap(size.first, size.second);
  if (size != std::pair(request.c.rows, request.b.rows) || request.b.columns != request.c.columns) {
    const auto text = [](int64_t m, int64_t n) {
      return std::to_string(m) + " by " + std::to_string(n);
    };
    reject_sparse("a matrix of " + text(size.first, size.second) + " times one of " +
                  text(request.b.rows, request.b.columns) + " is not one of " +
                  text(request.c.rows, request.c.columns));
  }
  if (product.alpha == nullptr || product.beta == nullptr)
    reject_sparse("alpha or beta is a null pointer");
  const libraries::Element scale = element_of(product.compute);
  request.alpha = Operand{"alpha", scale, product.alpha}.factor(context.scalars_on_device);
  request.beta = Operand{"beta", scale, product.beta}.factor(context.scalars_on_device);
  return request;
}

enum class SparseStep { size, prepare, multiply };

cusparseStatus_t take_step(const char* name, cusparseHandle_t handle, SparseStep step,
                           const SparseProduct& product, size_t* bytes = nullptr) {
  return sparse_call(name, [&](Call& call) {
    const auto& context = described<SparseContext>(handle);
    const libraries::Request request = sparse_request(context, product);
    if (step == SparseStep::size) result_at(bytes) = kSparseWorkspace;
    if (step == SparseStep::multiply) send(call, context.stream, request);
  });
}

std::pair<const char*, const char*> sparse_words(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_SUCCESS) return {"CUSPARSE_STATUS_SUCCESS", "success"};
  if (status == CUSPARSE_STATUS_INVALID_VALUE)
    return {"CUSPARSE_STATUS_INVALID_VALUE", "invalid value"};
  return {"CUSPARSE_STATUS_EXECUTION_FAILED", "kernel launch failure"};
}

}  // namespace

extern "C" {

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  return describe(__func__, handle, [] { return SparseContext{}; });
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  return forget<SparseContext>(__func__, handle);
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  return sparse_call(__func__, [&](Call&) { described<SparseContext>(handle).stream = stream; });
}

cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  return sparse_call(__func__, [&](Call&) {
    described<SparseContext>(handle).scalars_on_device = mode == CUSPARSE_POINTER_MODE_DEVICE;
  });
}

const char* cusparseGetErrorName(cusparseStatus_t status) { return sparse_words(status).first; }
const char* cusparseGetErrorString(cusparseStatus_t status) { return sparse_words(status).second; }

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* description) {
  return describe(__func__, description, [] { return OldDescription{}; });
}

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t description) {
  return forget<OldDescription>(__func__, description);
}

cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t description, cusparseMatrixType_t) {
  return sparse_call(__func__, [&](Call&) { described<OldDescription>(description); });
}

cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t description, cusparseIndexBase_t) {
  return sparse_call(__func__, [&](Call&) { described<OldDescription>(description); });
}

cusparseStatus_t cusparseCreateCsr(__WG_SPARSE, cusparseIndexType_t major_type,
                                   cusparseIndexType_t minor_type, cusparseIndexBase_t base,
                                   cudaDataType type) {
  return describe(__func__, matrix, [&] {
    return sparse_matrix({rows, columns, indices("the offsets", major, major_type, rows + 1),
                          indices("the columns", minor, minor_type, count), base, 1},
                         values, type);
  });
}

cusparseStatus_t cusparseCreateCsc(__WG_SPARSE, cusparseIndexType_t major_type,
                                   cusparseIndexType_t minor_type, cusparseIndexBase_t base,
                                   cudaDataType type) {
  return describe(__func__, matrix, [&] {
    return sparse_matrix({columns, rows, indices("the offsets", major, major_type, columns + 1),
                          indices("the rows", minor, minor_type, count), base, 1, 1},
                         values, type);
  });
}

cusparseStatus_t cusparseCreateCoo(__WG_SPARSE, cusparseIndexType_t index_type,
                                   cusparseIndexBase_t base, cudaDataType type) {
  return describe(__func__, matrix, [&] {
    return sparse_matrix({rows, columns, indices("the rows", major, index_type, count),
                          indices("the columns", minor, index_type, count), base},
                         values, type);
  });
}

cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t matrix, void* values) {
  return sparse_call(__func__, [&](Call&) {
    described<SparseMatrix>(matrix).values.address = address_of(values);
  });
}

cusparseStatus_t cusparseDestroySpMat(cusparseSpMatDescr_t matrix) {
  return forget<SparseMatrix>(__func__, matrix);
}

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t* vector, int64_t size, const void* values,
                                     cudaDataType type) {
  return describe(__func__, vector, [&] {
    if (size < 0) reject_sparse("its size is negative");
    return DenseOperand{Operand{"a dense vector", element_of(type), values}.vector(size)};
  });
}

cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void* values) {
  return sparse_call(
      __func__, [&](Call&) { described<DenseOperand>(vector).view.address = address_of(values); });
}

cusparseStatus_t cusparseDestroyDnVec(cusparseDnVecDescr_t vector) {
  return forget<DenseOperand>(__func__, vector);
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t* matrix, int64_t rows, int64_t columns,
                                     int64_t ld, const void* values, cudaDataType type,
                                     cusparseOrder_t order) {
  return describe(__func__, matrix, [&] {
    const bool by_rows = order == CUSPARSE_ORDER_ROW;
    if (rows < 0 || columns < 0 || ld < (by_rows ? columns : rows))
      reject_sparse("a size is negative, or the leading dimension is too small for this order");
    const Operand operand{"a dense matrix", element_of(type), values, false, ld};
    return DenseOperand{by_rows ? operand.matrix(columns, rows).transposed()
                                : operand.matrix(rows, columns)};
  });
}

cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t matrix, void* values) {
  return sparse_call(
      __func__, [&](Call&) { described<DenseOperand>(matrix).view.address = address_of(values); });
}

cusparseStatus_t cusparseDestroyDnMat(cusparseDnMatDescr_t matrix) {
  return forget<DenseOperand>(__func__, matrix);
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"  // the choice of an algorithm
#define WARPGRADE_SPARSE_STEPS(Name, parameters, ...)                           \
  cusparseStatus_t cusparse##Name##_bufferSize(parameters, size_t* bytes) {     \
    return take_step(__func__, handle, SparseStep::size, {__VA_ARGS__}, bytes); \
  }                                                                             \
  cusparseStatus_t cusparse##Name##_preprocess(parameters, void*) {             \
    return take_step(__func__, handle, SparseStep::prepare, {__VA_ARGS__});     \
  }                                                                             \
  cusparseStatus_t cusparse##Name(parameters, void*) {                          \
    return take_step(__func__, handle, SparseStep::multiply, {__VA_ARGS__});    \
  }
WARPGRADE_SPARSE_STEPS(SpMV, __WG_SPMV, op, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, A, x, beta, y,
                       compute)
WARPGRADE_SPARSE_STEPS(SpMM, __WG_SPMM, op_a, op_b, alpha, A, B, beta, C, compute)
#pragma GCC diagnostic pop

}  // extern "C"
}  // namespace warpgrade::vgpu::host
