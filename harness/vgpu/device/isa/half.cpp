// Arithmetic on halves and bfloats, alone or in pairs: worked out in double, then rounded.

#include "vgpu/device/isa/families.h"
#include "vgpu/device/isa/rounding.h"

namespace warpgrade::vgpu {
namespace {

enum class HalfOperation : uint8_t { add, sub, mul, fma, neg, abs, min, max, tanh, ex2 };

struct HalfOptions {
  HalfOperation operation;
  Type type;
  FloatMode mode;
  bool rectifies;  ///< .relu
  bool keeps_nan;
};

/// Rounds to odd, so that rounding again to a narrow format is as good as rounding once.
double fused_to_odd(double a, double b, double c) {
  const double product = a * b;  // Exact for narrow formats.
  const double sum = product + c;
  const double share = sum - product;
  const double error = (product - (sum - share)) + (c - share);
  if (!std::isfinite(sum) || error == 0 || (std::bit_cast<uint64_t>(sum) & 1) != 0) return sum;
  return std::nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

double half_result(HalfOperation operation, double a, double b, double c) {
  using enum HalfOperation;
  switch (operation) {
    case add:
      return a + b;
    case sub:
      return a - b;
    case mul:
      return a * b;
    case fma:
      return fused_to_odd(a, b, c);
    case neg:
      return -a;
    case abs:
      return std::fabs(a);
    case min:
      return float_min(a, b);
    case max:
      return float_max(a, b);
    case tanh:
      return std::tanh(a);
    case ex2:
      break;
  }
  return std::exp2(a);
}

uint32_t half_bits(HalfOptions options, uint32_t a, uint32_t b, uint32_t c) {
  uint32_t bits = 0;
  for (int shift = 0; shift < options.type.bit_count(); shift += 16) {
    const auto value = [&](uint32_t pair) {
      return float_value(pair >> shift, options.type, options.mode.flushes);
    };
    double result = half_result(options.operation, value(a), value(b), value(c));
    if (options.keeps_nan && std::isunordered(value(a), value(b))) result = NAN;
    if (options.rectifies && result <= 0) result = 0;
    bits |= uint32_t{narrow_float_bits(result, options.type, options.mode)} << shift;
  }
  return bits;
}

template <HalfOperation kOperation, size_t kOperands>
void decode_half(Decoding& d) {
  d.take("approx");
  const HalfOptions options{kOperation, d.take_type(), take_float_mode(d), d.take("relu"),
                            d.take("NaN")};
  const auto source = [&](size_t index) {
    return index <= kOperands ? d.source(index, kWordType) : d.draft().constant(Width::word, 0);
  };
  d.emit_scalar(
      [](HalfOptions o, uint32_t a, uint32_t b, uint32_t c) { return half_bits(o, a, b, c); },
      options, d.result(0, kWordType), {source(1), source(2), source(3)});
}

}  // namespace

void add_half_opcodes(OpcodeTable& table) {
  using enum HalfOperation;
  table.insert({
      {"add", decode_half<add, 2>},
      {"sub", decode_half<sub, 2>},
      {"mul", decode_half<mul, 2>},
      {"fma", decode_half<fma, 3>},
      {"neg", decode_half<neg, 1>},
      {"abs", decode_half<abs, 1>},
      {"min", decode_half<min, 2>},
      {"max", decode_half<max, 2>},
      {"tanh", decode_half<tanh, 1>},
      {"ex2", decode_half<ex2, 1>},
  });
}

}  // namespace warpgrade::vgpu
