#pragma once

// IEEE 754 formats and rounding, as the floating-point instructions need them.

#include <cmath>

#include "vgpu/device/isa/decoding.h"

namespace warpgrade::vgpu {

enum class Rounding : uint8_t { nearest, toward_zero, down, up };

/// The modifiers that floating-point instructions share.
struct FloatMode {
  Rounding rounding = Rounding::nearest;
  bool flushes = false;    ///< .ftz: subnormal values count as zero
  bool saturates = false;  ///< .sat: results are clamped to [0, 1]

  bool is_plain() const { return rounding == Rounding::nearest && !flushes && !saturates; }
};

FloatMode take_float_mode(Decoding& d);

/// Sets the processor's rounding for the life of the object.
class RoundingScope {
 public:
  explicit RoundingScope(Rounding rounding);
  ~RoundingScope();

 private:
  bool changed_;
};

/// Keeps the compiler from moving arithmetic on `value` out of a RoundingScope.
template <class T>
T pinned(T value) {
  const volatile T stored = value;
  return stored;
}

template <class T>
T flushed(T value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(T{0}, value) : value;
}

template <class T>
[[gnu::always_inline]] inline T saturated(T value) {
  return value > 0 ? (value < 1 ? value : 1) : 0;
}

// As on a GPU, a NaN loses to a number and -0 is less than +0.

template <class T>
[[gnu::always_inline]] inline T float_min(T a, T b) {
  return (a < b) | std::isnan(b) | ((a == b) & (std::copysign(T{1}, a) < 0)) ? a : b;
}

template <class T>
[[gnu::always_inline]] inline T float_max(T a, T b) {
  return (a > b) | std::isnan(b) | ((a == b) & (std::copysign(T{1}, a) > 0)) ? a : b;
}

/// The value of `bits` in a 16-, 32- or 64-bit floating-point `type`. Of a pair, the low half.
double float_value(uint64_t bits, Type type, bool flushes = false);

/// `value` rounded once into a half or a bfloat.
uint16_t narrow_float_bits(double value, Type type, FloatMode mode = {});

}  // namespace warpgrade::vgpu
