#pragma once

// What a library call asks of the device. The API in the student's process checks a call's
// arguments, as the real library does, and reduces it to one of these few operations. They travel
// as bytes, so the device trusts nothing in them.

#include <array>
#include <cstdint>
#include <string_view>

#include "vgpu/device/core/texture.h"

namespace warpgrade::vgpu::libraries {

/// With the values of cudaDataType.
enum class Element : int32_t {
  f32 = 0,
  f64 = 1,
  f16 = 2,
  s8 = 3,
  c32 = 4,
  c64 = 5,
  u8 = 8,
  s32 = 10,
  u32 = 12,
  bf16 = 14,
  s64 = 24,
};

/// Zero for a type that we lack.
constexpr int64_t bytes_of(Element type) {
  using enum Element;
  if (type == s8 || type == u8) return 1;
  if (type == f16 || type == bf16) return 2;
  if (type == f32 || type == s32 || type == u32) return 4;
  if (type == f64 || type == c32 || type == s64) return 8;
  return type == c64 ? 16 : 0;
}

constexpr bool is_complex(Element type) { return type == Element::c32 || type == Element::c64; }

/// Which elements of a square matrix are in memory.
enum class Part : uint8_t { whole, lower, upper };
/// What stands for the others.
enum class Rest : uint8_t { zero, zero_with_unit_diagonal, mirrored, conjugated };

/// Where an operand's elements are.
enum class Home : uint8_t {
  absent,
  device,
  listed,  ///< `address` is that of an array of pointers, one for each of a batch
  reply,   ///< the result goes back to the caller
};

/// A matrix or a column vector, as an operation sees it. Steps count elements.
struct View {
  uint64_t address = 0;
  int64_t rows = 0;
  int64_t columns = 1;
  int64_t row_step = 1;
  int64_t column_step = 0;
  int64_t batch_step = 0;
  int64_t first = 0;  ///< from the address to the first element
  Element type = Element::f32;
  Home home = Home::absent;
  Part part = Part::whole;
  Rest rest = Rest::zero;
  uint8_t conjugates = 0;
  std::array<char, 15> role{};  ///< the parameter's name in the documentation

  View transposed() const {
    View other = *this;
    std::swap(other.rows, other.columns);
    std::swap(other.row_step, other.column_step);
    if (part != Part::whole) other.part = part == Part::lower ? Part::upper : Part::lower;
    return other;
  }
};

/// alpha or beta: a value, unless `stored` says where the device holds it.
struct Factor {
  double real = 0;
  double imaginary = 0;
  View stored;
};

enum class Operation : uint8_t {
  product,         ///< d = alpha a b + beta c, then plus `bias` in each column; `variant` 1 is ReLU
  sum,             ///< d = alpha a + beta b
  scale_rows,      ///< d = diag(b) a
  solve,           ///< d = alpha inverse(a) b, where a is triangular
  rotate,          ///< a, b = alpha a + beta b, alpha b - beta a; `variant` 1 swaps them instead
  measure,         ///< d = a Measure of a
  sparse_product,  ///< as product, but a has only the values of a sparse matrix
  transform,       ///< d = the Fourier transform of a
  generate,        ///< d = random numbers
  make_texture,    ///< the reply is the object
  drop_texture,    ///< a's address is the object
};

enum class Measure : uint8_t { length, magnitudes, largest, smallest };

struct SparseShape {
  int64_t rows = 0;
  int64_t columns = 0;
  View major;  ///< each row's offset among the values, or each value's row
  View minor;  ///< each value's column
  int32_t base = 0;
  uint8_t has_offsets = 0;
  uint8_t is_transposed = 0;
};

/// Up to three dimensions, the fastest last. `a` and `d` each give the first line along it.
struct TransformShape {
  std::array<int64_t, 3> size{1, 1, 1};
  std::array<int64_t, 2> input_steps{};  ///< along the slower two
  std::array<int64_t, 2> output_steps{};
  uint8_t is_inverse = 0;
};

enum class Distribution : uint8_t { bits, uniform, normal, log_normal, poisson };

/// cuRAND deals turns out among many subsequences. A turn of XORWOW is a value or a pair of normal
/// ones, and takes a step for each integer that it needs. One of Philox is four values, and takes a
/// step for each four integers.
struct RandomDraw {
  /// Turns that took more steps than one.
  struct Stretch {
    uint64_t begin = 0;
    uint64_t end = 0;
    uint64_t extra_steps = 0;
  };

  uint64_t seed = 0;
  uint64_t offset = 0;  ///< in turns for XORWOW, and in values for Philox
  double mean = 0;
  double spread = 0;
  Distribution distribution = Distribution::bits;
  uint8_t is_philox = 0;
  std::array<Stretch, 16> stretches{};  ///< the newest is last, and may be this draw itself
  uint64_t earlier_steps = 0;  ///< at least as many as older stretches gave to any subsequence

  uint64_t sequences() const { return is_philox != 0 ? 65536 : 4096; }
};

struct Request {
  Operation operation = Operation::product;
  uint8_t variant = 0;
  int64_t batch = 1;
  Factor alpha{1};
  Factor beta;
  View a, b, c, d, bias;
  SparseShape sparse;
  TransformShape transform;
  RandomDraw random;
  Texture texture;

  /// Whether it touches no memory of the program's, and so has no place in a stream.
  bool is_immediate() const {
    return operation >= Operation::make_texture ||
           (operation == Operation::generate && d.home == Home::reply);
  }
};

}  // namespace warpgrade::vgpu::libraries
