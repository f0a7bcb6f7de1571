#include "vgpu/libraries/operations.h"

#include <algorithm>
#include <cstring>

namespace warpgrade::vgpu::libraries {
namespace {

/// No variable has a name with a blank in it.
constexpr const char* kTextureName = "texture object";

Dense zeros_like(const View& view) { return {view.rows, view.columns, is_complex(view.type)}; }

void add_term(Dense& to, Complex factor, const Dense& term) {
  Operands::require(term.rows == to.rows && term.columns == to.columns);
  add_scaled(to, factor, term);
}

/// As in BLAS, an operand whose factor is zero is not read, and so may hold anything.
void add_operand(Dense& to, const Factor& factor, const View& view, Operands& operands,
                 int64_t item) {
  const Complex value = operands.load(factor);
  if (value != 0.0 && view.home != Home::absent) add_term(to, value, operands.load(view, item));
}

double products_in(const Request& request) {
  return static_cast<double>(request.d.rows * request.d.columns) *
         static_cast<double>(request.a.columns);
}

Dense multiply_dense(const Request& request, Operands& operands, int64_t item) {
  Operands::require(request.a.columns == request.b.rows && request.a.rows == request.d.rows &&
                    request.b.columns == request.d.columns);
  operands.afford(products_in(request), request, item);
  const Dense a = operands.load(request.a, item);
  return multiply(a, operands.load(request.b, item));
}

void compute_product(const Request& request, Operands& operands, int64_t item) {
  const Complex alpha = operands.load(request.alpha);
  const bool is_sparse = request.operation == Operation::sparse_product;
  const Dense product = alpha == 0.0 ? Dense()
                        : is_sparse  ? multiply_sparse(request, operands, item)
                                     : multiply_dense(request, operands, item);
  Dense d = zeros_like(request.d);
  if (alpha != 0.0) add_term(d, alpha, product);
  add_operand(d, request.beta, request.c, operands, item);
  add_operand(d, {1}, request.bias, operands, item);
  if (request.variant == 1) {
    for (double& value : d.real) value = std::max(value, 0.0);
  }
  operands.store(request.d, d, item);
}

void compute_sum(const Request& request, Operands& operands, int64_t item) {
  Dense d = zeros_like(request.d);
  add_operand(d, request.alpha, request.a, operands, item);
  add_operand(d, request.beta, request.b, operands, item);
  operands.store(request.d, d, item);
}

void scale_rows(const Request& request, Operands& operands) {
  Dense d = operands.load(request.a);
  const Dense scales = operands.load(request.b);
  Operands::require(scales.rows == d.rows && scales.columns == 1);
  for (int64_t column = 0; column < d.columns; ++column) {
    for (int64_t row = 0; row < d.rows; ++row)
      d.set(row, column, times(scales.at(row), d.at(row, column)));
  }
  operands.store(request.d, d);
}

void solve(const Request& request, Operands& operands, int64_t item) {
  Operands::require(request.a.part != Part::whole && request.a.rows == request.d.rows);
  operands.afford(products_in(request), request, item);
  Dense d = zeros_like(request.d);
  add_operand(d, request.alpha, request.b, operands, item);
  if (operands.load(request.alpha) != 0.0)
    solve_triangular(operands.load(request.a, item), request.a.part == Part::lower, d);
  operands.store(request.d, d, item);
}

void rotate(const Request& request, Operands& operands) {
  const Dense x = operands.load(request.a);
  const Dense y = operands.load(request.b);
  Dense new_x = y;
  Dense new_y = x;
  if (request.variant != 1) {
    const Complex cosine = operands.load(request.alpha);
    const Complex sine = operands.load(request.beta);
    new_x = new_y = zeros_like(request.a);
    add_term(new_x, cosine, x);
    add_term(new_x, sine, y);
    add_term(new_y, cosine, y);
    add_term(new_y, -std::conj(sine), x);
  }
  operands.store(request.a, new_x);
  operands.store(request.b, new_y);
}

/// Positions count from 1, and the first of equals wins.
double measure_of(const Dense& x, Measure measure) {
  long double total = 0;
  int64_t best = 0;
  const auto magnitude = [&](int64_t i) {
    return std::abs(x.at(i).real()) + std::abs(x.at(i).imag());
  };
  for (int64_t i = 0; i < x.rows; ++i) {
    total +=
        measure == Measure::length ? std::norm(std::complex<long double>(x.at(i))) : magnitude(i);
    if (measure == Measure::largest ? magnitude(i) > magnitude(best)
                                    : magnitude(i) < magnitude(best))
      best = i;
  }
  if (measure == Measure::length) return static_cast<double>(std::sqrt(total));
  if (measure == Measure::magnitudes) return static_cast<double>(total);
  return x.rows == 0 ? 0 : static_cast<double>(best + 1);
}

void compute_measure(const Request& request, Operands& operands) {
  Operands::require(request.a.columns == 1);
  Dense result(1, 1, false);
  result.set(0, 0, measure_of(operands.load(request.a), static_cast<Measure>(request.variant)));
  operands.store(request.d, result);
}

void make_texture(const Request& request, Operands& operands) {
  Buffer* buffer =
      operands.memory().allocate(BufferKind::constant, sizeof(Texture), operands.place());
  Operands::require(buffer != nullptr);
  buffer->name = kTextureName;
  std::memcpy(buffer->bytes, &request.texture, sizeof(Texture));
  operands.reply.assign(reinterpret_cast<const char*>(&buffer->address), sizeof buffer->address);
}

void drop_texture(const Request& request, Operands& operands) {
  Buffer* buffer = operands.memory().nearest(request.a.address);
  if (buffer != nullptr && buffer->name == kTextureName && !buffer->freed())
    operands.memory().release(*buffer, operands.place());
}

void carry_out_item(const Request& request, Operands& operands, int64_t item) {
  operands.look_ahead(request.d, item);
  switch (request.operation) {
    case Operation::product:
    case Operation::sparse_product:
      return compute_product(request, operands, item);
    case Operation::sum:
      return compute_sum(request, operands, item);
    case Operation::scale_rows:
      return scale_rows(request, operands);
    case Operation::solve:
      return solve(request, operands, item);
    case Operation::rotate:
      return rotate(request, operands);
    case Operation::measure:
      return compute_measure(request, operands);
    case Operation::transform:
      return transform(request, operands, item);
    case Operation::generate:
      return generate(request, operands);
    case Operation::make_texture:
      return make_texture(request, operands);
    case Operation::drop_texture:
      return drop_texture(request, operands);
  }
  throw Operands::Fault{};
}

}  // namespace

const char* library_of(Operation operation) {
  if (operation == Operation::sparse_product) return "cusparse";
  if (operation == Operation::transform) return "cufft";
  return operation == Operation::generate ? "curand" : "cublas";
}

void carry_out(const Request& request, Operands& operands) {
  try {
    Operands::require(request.batch <= INT32_MAX);
    for (int64_t item = 0; item < request.batch; ++item) carry_out_item(request, operands, item);
  } catch (const Operands::Fault&) {
    if (operands.result.status == LaunchStatus::completed)
      operands.result.status = LaunchStatus::illegal_address;
  }
}

}  // namespace warpgrade::vgpu::libraries
