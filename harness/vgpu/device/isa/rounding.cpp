#include "vgpu/device/isa/rounding.h"

#include <algorithm>
#include <cfenv>

namespace warpgrade::vgpu {
namespace {

struct NarrowFormat {
  int fraction_bits;
  int bias;

  uint32_t infinity() const { return 0x7fff >> fraction_bits << fraction_bits; }
  uint32_t smallest_normal() const { return 1U << fraction_bits; }
};

NarrowFormat format_of(Type type) {
  return type.family == Type::Family::half ? NarrowFormat{10, 15} : NarrowFormat{7, 127};
}

double narrow_magnitude(uint32_t bits, NarrowFormat format) {
  if (bits >= format.infinity()) return bits == format.infinity() ? INFINITY : NAN;
  const int exponent = static_cast<int>(bits >> format.fraction_bits);
  const uint32_t fraction = bits % format.smallest_normal();
  const uint64_t scale = std::max(exponent, 1) - format.bias - format.fraction_bits + 1023;
  return (exponent == 0 ? fraction : fraction + format.smallest_normal()) *
         std::bit_cast<double>(scale << 52);
}

uint32_t narrow_magnitude_bits(double magnitude, NarrowFormat format, bool nearest, bool away) {
  if (std::isinf(magnitude)) return format.infinity();
  if (magnitude == 0) return 0;
  const int exponent = std::clamp(std::ilogb(magnitude), 1 - format.bias, format.bias + 1);
  const double steps = std::ldexp(magnitude, format.fraction_bits - exponent);
  const double whole = nearest ? std::nearbyint(steps)
                       : away  ? std::ceil(steps)
                               : std::floor(steps);
  // The leading one of a normal value adds the 1 that the exponent field lacks here.
  const double bits = whole + ((exponent + format.bias - 1) << format.fraction_bits);
  const uint32_t largest = format.infinity() - (nearest || away ? 0 : 1);
  return bits > largest ? largest : static_cast<uint32_t>(bits);
}

}  // namespace

FloatMode take_float_mode(Decoding& d) {
  return {static_cast<Rounding>(d.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0)), d.take("ftz"),
          d.take("sat")};
}

RoundingScope::RoundingScope(Rounding rounding) : changed_(rounding != Rounding::nearest) {
  constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  if (changed_) std::fesetround(kModes[static_cast<int>(rounding)]);
}

RoundingScope::~RoundingScope() {
  if (changed_) std::fesetround(FE_TONEAREST);
}

double float_value(uint64_t bits, Type type, bool flushes) {
  if (type.is_floating() && type.bytes == 8) return std::bit_cast<double>(bits);
  if (type.is_floating()) {
    const auto value = std::bit_cast<float>(static_cast<uint32_t>(bits));
    return flushes ? flushed(value) : value;
  }
  const NarrowFormat format = format_of(type);
  const bool is_flushed = flushes && (bits & 0x7fff) < format.smallest_normal();
  const double magnitude = is_flushed ? 0 : narrow_magnitude(bits & 0x7fff, format);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

uint16_t narrow_float_bits(double value, Type type, FloatMode mode) {
  if (mode.saturates) value = saturated(value);
  if (std::isnan(value)) return 0x7fff;
  const bool negative = std::signbit(value);
  const NarrowFormat format = format_of(type);
  uint32_t bits =
      narrow_magnitude_bits(std::fabs(value), format, mode.rounding == Rounding::nearest,
                            mode.rounding == (negative ? Rounding::down : Rounding::up));
  if (mode.flushes && bits < format.smallest_normal()) bits = 0;
  return bits | (negative ? 0x8000 : 0);
}

}  // namespace warpgrade::vgpu
