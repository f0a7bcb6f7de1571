#include "vgpu/libraries/api/blas.h"

#include <algorithm>
#include <cstring>

namespace warpgrade::vgpu::host {
namespace {

using libraries::Element;
using libraries::Operation;
using libraries::Rest;
using libraries::View;

void require_sizes(std::initializer_list<int> sizes) {
  if (std::min(sizes) < 0) reject_blas_value("one of its sizes is negative");
}

View checked_matrix(const Operand& operand, int rows, int columns) {
  require_sizes({rows, columns});
  if (operand.step < std::max(rows, 1)) {
    reject_blas_value(
        std::string("the leading dimension of ") + operand.role + " is " +
            std::to_string(operand.step) + ", but that matrix has " + std::to_string(rows) +
            " rows",
        "cuBLAS stores matrices column by column, so the leading dimension is the distance from "
        "one column to the next. For C = A B in row-major arrays, ask it for B A.");
  }
  return operand.matrix(rows, columns);
}

/// `rows` and `columns` are those after the operation.
View checked_matrix(const Operand& operand, cublasOperation_t operation, int rows, int columns) {
  if (operation != CUBLAS_OP_N) std::swap(rows, columns);
  return with_operation(checked_matrix(operand, rows, columns), operation);
}

View checked_vector(const Operand& operand, int length) {
  require_sizes({length});
  if (operand.step == 0)
    reject_blas_value(std::string("the increment of ") + operand.role + " is 0");
  return operand.vector(length);
}

View part_of(const Operand& operand, int size, cublasFillMode_t uplo, Rest rest) {
  if (uplo != CUBLAS_FILL_MODE_LOWER && uplo != CUBLAS_FILL_MODE_UPPER)
    reject_blas_value("the fill mode must be lower or upper");
  View view = checked_matrix(operand, size, size);
  view.part = uplo == CUBLAS_FILL_MODE_LOWER ? libraries::Part::lower : libraries::Part::upper;
  view.rest = rest;
  return view;
}

View triangle_of(const Operand& operand, int size, Blas::Triangle triangle) {
  const Rest rest = triangle.diag == CUBLAS_DIAG_UNIT ? Rest::zero_with_unit_diagonal : Rest::zero;
  return with_operation(part_of(operand, size, triangle.uplo, rest), triangle.trans);
}

View adjoint(const View& view, bool conjugates) {
  View other = view.transposed();
  other.conjugates ^= conjugates ? 1 : 0;
  return other;
}

}  // namespace

void reject_blas_value(std::string reason, std::string hint) {
  if (hint.empty()) hint = "Check the order of the arguments against cuBLAS's documentation.";
  throw Rejection{WARPGRADE_STATUS(CUBLAS_STATUS_INVALID_VALUE), std::move(reason),
                  std::move(hint)};
}

View with_operation(View view, cublasOperation_t operation) {
  const auto number = static_cast<unsigned>(operation);
  if (number > CUBLAS_OP_C) reject_blas_value("an operation must be CUBLAS_OP_N, _T or _C");
  return number == CUBLAS_OP_N ? view : adjoint(view, number == CUBLAS_OP_C);
}

Element scale_type_for(cublasComputeType_t compute, Element a, Element b, Element c) {
  using enum Element;
  const auto computes = [&](int plain) { return compute == plain || compute == plain + 1; };
  const bool is_fast = compute >= CUBLAS_COMPUTE_32F_FAST_16F;
  if (a == b) {
    if (computes(CUBLAS_COMPUTE_16F) && a == f16 && c == f16) return f16;
    if (computes(CUBLAS_COMPUTE_32I) && a == s8 && c == s32) return s32;
    if (computes(CUBLAS_COMPUTE_64F) && a == c && (c == f64 || c == c64)) return c;
    if ((computes(CUBLAS_COMPUTE_32F) || is_fast) && a == c && (c == f32 || c == c32)) return c;
    const bool is_narrow = a == f16 || a == bf16;
    if ((computes(CUBLAS_COMPUTE_32F) || is_fast) &&
        ((is_narrow && c == a) || ((is_narrow || a == s8) && c == f32))) {
      return f32;
    }
  }
  throw Rejection{WARPGRADE_STATUS(CUBLAS_STATUS_NOT_SUPPORTED),
                  "it has no product for this mixture of types",
                  "A and B must have one type, and the compute type must be at least as wide."};
}

libraries::Factor Blas::factor(In scalar) const {
  if (scalar.pointer == nullptr) reject_blas_value(std::string(scalar.role) + " is a null pointer");
  return scalar.factor(context_.pointer_mode == CUBLAS_POINTER_MODE_DEVICE);
}

void Blas::run(const libraries::Request& request) {
  require_sizes({static_cast<int>(request.batch)});
  if (request.d.rows > 0 && request.d.columns > 0) send(call_, context_.stream, request);
}

void Blas::run_for_result(libraries::Request request, In result) {
  if (result.pointer == nullptr) reject_blas_value("it has a null pointer for its result");
  request.d = result.vector(1);
  if (context_.pointer_mode == CUBLAS_POINTER_MODE_DEVICE) return run(request);
  require_on_host("its result", result.pointer, bytes_of(result.type));
  request.d.home = libraries::Home::reply;
  const std::string reply = send(call_, context_.stream, request);
  reply.copy(static_cast<char*>(const_cast<void*>(result.pointer)), bytes_of(result.type));
}

void Blas::multiply(libraries::Factor alpha, View a, View b, libraries::Factor beta, View c,
                    int batch) {
  run({.batch = batch, .alpha = alpha, .beta = beta, .a = a, .b = b, .c = c, .d = c});
}

// Level 1. An empty vector, or for some routines one without a positive increment, is no error.

void Blas::measure(libraries::Measure what, int n, In x, In result) {
  run_for_result({.operation = Operation::measure,
                  .variant = static_cast<uint8_t>(what),
                  .a = x.vector(x.step > 0 ? std::max(n, 0) : 0)},
                 result);
}

void Blas::dot(int n, In x, In y, In result, bool conjugates) {
  n = std::max(n, 0);
  run_for_result({.a = adjoint(x.vector(n), conjugates), .b = y.vector(n)}, result);
}

void Blas::axpy(int n, In alpha, In x, In y) {
  run({.operation = Operation::sum,
       .alpha = factor(alpha),
       .beta = {1},
       .a = x.vector(n),
       .b = y.vector(n),
       .d = y.vector(n)});
}

void Blas::scal(int n, In alpha, In x) {
  if (x.step <= 0) return;
  run({.operation = Operation::sum, .alpha = factor(alpha), .a = x.vector(n), .d = x.vector(n)});
}

void Blas::copy(int n, In x, In y) {
  run({.operation = Operation::sum, .a = x.vector(n), .d = y.vector(n)});
}

void Blas::swap(int n, In x, In y) {
  run({.operation = Operation::rotate,
       .variant = 1,
       .a = x.vector(n),
       .b = y.vector(n),
       .d = y.vector(n)});
}

void Blas::rot(int n, In x, In y, In cosine, In sine) {
  run({.operation = Operation::rotate,
       .alpha = factor(cosine),
       .beta = factor(sine),
       .a = x.vector(n),
       .b = y.vector(n),
       .d = y.vector(n)});
}

// Level 2

void Blas::gemv(cublasOperation_t trans, int m, int n, In alpha, In a, In x, In beta, In y,
                int batch) {
  const View matrix = with_operation(checked_matrix(a, m, n), trans);
  const View from = x.vector(matrix.columns);
  const View to = checked_vector(y, static_cast<int>(matrix.rows));
  if (m > 0 && n > 0) multiply(factor(alpha), matrix, from, factor(beta), to, batch);
}

void Blas::ger(int m, int n, In alpha, In x, In y, In a, bool conjugates) {
  multiply(factor(alpha), checked_vector(x, m), adjoint(checked_vector(y, n), conjugates), {1},
           checked_matrix(a, m, n));
}

void Blas::symv(Mirror mirror, int n, In alpha, In a, In x, In beta, In y) {
  multiply(factor(alpha), part_of(a, n, mirror.uplo, mirror.rest), checked_vector(x, n),
           factor(beta), checked_vector(y, n));
}

void Blas::syr(Mirror mirror, int n, In alpha, In x, In a) {
  const View column = checked_vector(x, n);
  multiply(factor(alpha), column, adjoint(column, mirror.rest == Rest::conjugated), {1},
           part_of(a, n, mirror.uplo, mirror.rest));
}

void Blas::trmv(Operation operation, Triangle triangle, int n, In a, In x) {
  const View vector = checked_vector(x, n);
  run({.operation = operation, .a = triangle_of(a, n, triangle), .b = vector, .d = vector});
}

// Level 3. With the special matrix on the right, the whole equation is transposed.

void Blas::trmm(Operation operation, cublasSideMode_t side, Triangle triangle, int m, int n,
                In alpha, In a, In b, In c, int batch) {
  const bool is_left = side == CUBLAS_SIDE_LEFT;
  const auto sided = [&](const View& view) { return is_left ? view : view.transposed(); };
  run({.operation = operation,
       .batch = batch,
       .alpha = factor(alpha),
       .a = sided(triangle_of(a, is_left ? m : n, triangle)),
       .b = sided(checked_matrix(b, m, n)),
       .d = sided(checked_matrix(c, m, n))});
}

void Blas::gemm(Shape shape, In alpha, In a, In b, In beta, In c) {
  const View left = checked_matrix(a, shape.transa, shape.m, shape.k);
  const View right = checked_matrix(b, shape.transb, shape.k, shape.n);
  const View result = checked_matrix(c, shape.m, shape.n);
  multiply(factor(alpha), left, right, factor(beta), result, shape.batch);
}

void Blas::gemm_ex(Shape shape, cublasComputeType_t compute, const void* alpha, In a, In b,
                   const void* beta, In c) {
  const Element scale = scale_type_for(compute, a.type, b.type, c.type);
  gemm(shape, {"alpha", scale, alpha}, a, b, {"beta", scale, beta}, c);
}

void Blas::symm(cublasSideMode_t side, Mirror mirror, int m, int n, In alpha, In a, In b, In beta,
                In c) {
  const bool is_left = side == CUBLAS_SIDE_LEFT;
  const View square = part_of(a, is_left ? m : n, mirror.uplo, mirror.rest);
  const View other = checked_matrix(b, m, n);
  multiply(factor(alpha), is_left ? square : other, is_left ? other : square, factor(beta),
           checked_matrix(c, m, n));
}

void Blas::syrk(Mirror mirror, cublasOperation_t trans, int n, int k, In alpha, In a, In beta,
                In c) {
  const View left = checked_matrix(a, trans, n, k);
  multiply(factor(alpha), left, adjoint(left, mirror.rest == Rest::conjugated), factor(beta),
           part_of(c, n, mirror.uplo, mirror.rest));
}

void Blas::geam(Shape shape, In alpha, In a, In beta, In b, In c) {
  for (const auto& [term, operation] : {std::pair(a, shape.transa), {b, shape.transb}}) {
    if (term.pointer != c.pointer || (operation == CUBLAS_OP_N && term.step == c.step)) continue;
    reject_blas_value(std::string("C is the same array as ") + term.role + ", in another layout",
                      "A transpose cannot be done in place. Give C a buffer of its own.");
  }
  run({.operation = Operation::sum,
       .alpha = factor(alpha),
       .beta = factor(beta),
       .a = checked_matrix(a, shape.transa, shape.m, shape.n),
       .b = checked_matrix(b, shape.transb, shape.m, shape.n),
       .d = checked_matrix(c, shape.m, shape.n)});
}

void Blas::dgmm(cublasSideMode_t side, int m, int n, In a, In x, In c) {
  const bool is_left = side == CUBLAS_SIDE_LEFT;
  const auto sided = [&](const View& view) { return is_left ? view : view.transposed(); };
  run({.operation = Operation::scale_rows,
       .a = sided(checked_matrix(a, m, n)),
       .b = x.vector(is_left ? m : n),
       .d = sided(checked_matrix(c, m, n))});
}

}  // namespace warpgrade::vgpu::host
