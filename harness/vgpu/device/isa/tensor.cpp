// Tensor cores: mma, and ldmatrix, which loads its operands from shared memory.
//
// A warp's lanes hold a matrix between them. Lane 4g + t has parts of rows g and g + 8 of A and of
// the result, and of column g of B; t says which parts.

#include <fmt/core.h>

#include <algorithm>

#include "vgpu/device/core/machine.h"
#include "vgpu/device/isa/expansion.h"
#include "vgpu/device/isa/families.h"
#include "vgpu/device/isa/rounding.h"

namespace warpgrade::vgpu {
namespace {

constexpr int kProductColumns = 8;
constexpr int kMostDepth = 32;

enum class Factor : uint8_t { f16, bf16, tf32, f64, s8, u8 };

struct Product {
  uint8_t rows;
  uint8_t depth;
  Factor a;
  Factor b;

  int bits() const { return std::array{16, 16, 32, 64, 8, 8}[static_cast<int>(a)]; }
  int per_register() const { return std::max(32 / bits(), 1); }
  int b_registers() const { return depth / (4 * per_register()); }
  int a_registers() const { return b_registers() * rows / 8; }
  /// The registers come two to a wide source, A's first.
  int a_sources() const { return (a_registers() + 1) / 2; }
};

double factor_value(uint64_t bits, Factor factor) {
  switch (factor) {
    case Factor::f16:
      return float_value(bits, {Type::Family::half, 2});
    case Factor::bf16:
      return float_value(bits, {Type::Family::bfloat, 2});
    case Factor::tf32:
      return std::bit_cast<float>(static_cast<uint32_t>(bits) & 0xffffe000);
    case Factor::f64:
      return std::bit_cast<double>(bits);
    case Factor::s8:
      return static_cast<int8_t>(bits);
    case Factor::u8:
      break;
  }
  return static_cast<uint8_t>(bits);
}

using FactorRows = std::array<std::array<double, kMostDepth>, 16>;

/// Collects the rows of A, or the columns of B. `halves` is how many sets of 8 there are.
void collect_factor(FactorRows& into, const Product& product, Factor factor, int halves, Row* rows,
                    const Slot* sources) {
  const int each = product.per_register();
  for (int index = 0; index < product.b_registers() * halves; ++index) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const uint64_t bits = wides(rows, sources[index / 2])[lane] >> index % 2 * 32;
      double* values = &into[lane / 4 + index % halves * 8][(index / halves * 4 + lane % 4) * each];
      for (int i = 0; i < each; ++i) values[i] = factor_value(bits >> i * product.bits(), factor);
    }
  }
}

/// Each result is a double, which holds every product of the narrower types exactly.
void run_product(const Instruction& mma, Row* rows, Mask lanes, Context&) {
  if (lanes != kAllLanes) {
    throw Stop{LaunchStatus::trapped, mma.site, first_lane(lanes),
               "multiplies matrices on the tensor cores without all 32 lanes of the warp",
               Kind::divergent_barrier};
  }
  const auto product = options_of<Product>(mma);
  FactorRows a;
  FactorRows b;
  collect_factor(a, product, product.a, product.rows / 8, rows, mma.sources.data());
  collect_factor(b, product, product.b, 1, rows, &mma.sources[product.a_sources()]);
  for (int row = 0; row < product.rows; ++row) {
    std::array<double, kProductColumns> sums{};
    for (int k = 0; k < product.depth; ++k) {
      for (int column = 0; column < kProductColumns; ++column)
        sums[column] += a[row][k] * b[column][k];
    }
    for (int column = 0; column < kProductColumns; ++column) {
      wides(rows, mma.results[row / 8 * 2 + column % 2])[row % 8 * 4 + column / 2] =
          std::bit_cast<uint64_t>(sums[column]);
    }
  }
}

Product take_product(Decoding& d) {
  const std::optional<int> shape =
      d.take_one_of({"m8n8k4", "m8n8k16", "m16n8k4", "m16n8k8", "m16n8k16", "m16n8k32"});
  d.require(shape && d.take("sync") && d.take("aligned") && d.take("row") && d.take("col"));
  const auto take_factor = [&] {
    const std::optional<int> factor = d.take_one_of({"f16", "bf16", "tf32", "f64", "s8", "u8"});
    d.require(factor.has_value());
    return static_cast<Factor>(*factor);
  };
  constexpr std::array<uint8_t, 6> kDepths{4, 16, 4, 8, 16, 32};
  const bool a_is_unsigned = d.text().find(".u8") < d.text().find(".s8");
  Product product{static_cast<uint8_t>(*shape < 2 ? 8 : 16), kDepths[*shape], take_factor(),
                  take_factor()};
  if (a_is_unsigned) std::swap(product.a, product.b);
  d.require(product.b_registers() == 1 || product.b_registers() == 2);
  d.require(product.a != Factor::f64 || product.rows == 8);
  return product;
}

void add_factor_sources(Decoding& d, Instruction& mma, size_t operand, size_t count) {
  const std::span<const ptx::Operand> registers = d.elements(operand);
  d.require(registers.size() == count);
  for (size_t i = 0; i < count; i += 2) {
    Slot pair = d.source(registers[i], count == 1 ? kWideType : kWordType);
    if (count > 1) {
      const Slot low = std::exchange(pair, d.temporary(kWideType));
      d.emit_vector([](uint32_t a, uint32_t b) { return a | uint64_t{b} << 32; }, pair,
                    {low, d.source(registers[i + 1], kWordType)});
    }
    mma.sources[mma.source_count++] = pair;
  }
}

uint32_t add_to_halves(NoOptions, uint32_t pair, double low, double high) {
  constexpr Type kHalf{Type::Family::half, 2};
  return narrow_float_bits(float_value(pair, kHalf) + low, kHalf) |
         uint32_t{narrow_float_bits(float_value(pair >> 16, kHalf) + high, kHalf)} << 16;
}

/// Apart from the product, so that an accumulator that was never set is followed as such.
void emit_accumulation(Decoding& d, const Instruction& mma) {
  const std::optional<int> position = d.take_one_of({"f32", "s32", "f64", "f16"});
  d.require(position.has_value());
  const char* name = std::array{"f32", "s32", "f64", "f16"}[*position];
  const Type type = position == 3 ? kWordType : *type_named(name);
  const size_t count = mma.result_count / (position == 3 ? 2 : 1);
  d.require(d.take(name) && d.elements(0).size() == count && d.elements(3).size() == count);
  const bool saturates = d.take("satfinite");
  for (size_t i = 0; i < count; ++i) {
    const Slot before = d.source(d.elements(3)[i], type);
    const Slot after = d.result(d.elements(0)[i], type);
    if (position == 0) {
      d.emit_vector([](float c, double p) { return static_cast<float>(c + p); }, after,
                    {before, mma.results[i]});
    } else if (position == 1) {
      d.emit_scalar(
          [](bool clamps, int32_t c, double p) {
            const int64_t sum = c + static_cast<int64_t>(p);
            return static_cast<int32_t>(clamps ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX)
                                               : sum);
          },
          saturates, after, {before, mma.results[i]});
    } else if (position == 2) {
      d.emit_vector([](double c, double p) { return c + p; }, after, {before, mma.results[i]});
    } else {
      d.emit_scalar([](NoOptions none, uint32_t c, double p,
                       double q) { return add_to_halves(none, c, p, q); },
                    NoOptions{}, after, {before, mma.results[2 * i], mma.results[2 * i + 1]});
    }
  }
}

void decode_mma(Decoding& d) {
  const Product product = take_product(d);
  Expansion(d).emit("bar.warp.sync", {Expansion::number(kAllLanes)});
  // Rows and columns that are never stored may be unset, and one lane's operands feed other lanes.
  Instruction mma{.run = run_product,
                  .dependence = Dependence::none,
                  .options = pack_options(product),
                  .site = d.add_site()};
  add_factor_sources(d, mma, 1, product.a_registers());
  add_factor_sources(d, mma, 2, product.b_registers());
  while (mma.result_count < product.rows / 4)
    mma.results[mma.result_count++] = d.temporary(kWideType);
  d.draft().append(mma);
  emit_accumulation(d, mma);
}

/// Lanes 8m to 8m + 7 give the addresses of the rows of matrix m.
void decode_ldmatrix(Decoding& d) {
  const std::optional<int> power = d.take_one_of({"x1", "x2", "x4"});
  d.require(power && d.take("sync") && d.take("aligned") && d.take("m8n8") && d.take("b16") &&
            d.elements(0).size() == 1U << *power);
  d.take_one_of({"shared", "shared::cta"});
  const bool transposes = d.take("trans");
  Expansion x(d);
  const auto number = Expansion::number;
  const ptx::Operand own = x.compute("mov.b32", {{.name = d.operand(1).name}});
  const ptx::Operand lane = x.compute("mov.u32", {{.name = "%laneid"}});
  const ptx::Operand group = x.compute("shr.u32", {lane, number(2)});
  const ptx::Operand pair =
      x.compute("shl.b32", {x.compute("and.b32", {lane, number(3)}), number(1)});
  const auto address = [&](const ptx::Operand& row, size_t first_row, const ptx::Operand& column) {
    const ptx::Operand source = x.compute("add.u32", {row, number(first_row)});
    const ptx::Operand start =
        x.compute("shfl.sync.idx.b32", {own, source, number(31), number(kAllLanes)});
    return Expansion::at(x.compute("mad.lo.u32", {column, number(2), start}), d.operand(1).bits);
  };
  for (size_t m = 0; m < d.elements(0).size(); ++m) {
    const ptx::Operand& result = d.elements(0)[m];
    if (transposes) {
      const ptx::Operand low = x.compute("ld.shared.u16", {address(pair, 8 * m, group)});
      const ptx::Operand high = x.compute("ld.shared.u16", {address(pair, 8 * m + 1, group)});
      x.emit("mov.b32", {result, Expansion::list({low, high})});
    } else {
      x.emit("ld.shared.b32", {result, address(group, 8 * m, pair)});
    }
  }
  x.emit("bar.warp.sync", {number(kAllLanes)});
}

}  // namespace

void add_tensor_opcodes(OpcodeTable& table) {
  table.insert({{"mma", decode_mma}, {"ldmatrix", decode_ldmatrix}});
}

}  // namespace warpgrade::vgpu
