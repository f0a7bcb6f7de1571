// cvt. One general routine covers every pair of types; the common pairs also have vector code.

#include <algorithm>

#include "vgpu/device/isa/families.h"
#include "vgpu/device/isa/rounding.h"

namespace warpgrade::vgpu {
namespace {

struct Conversion {
  Type to;
  Type from;
  FloatMode mode;
  bool to_whole : 1;  ///< .rni and its relatives
  bool rectifies : 1;
};

double to_whole(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::toward_zero:
      return std::trunc(value);
    case Rounding::down:
      return std::floor(value);
    case Rounding::up:
      return std::ceil(value);
    case Rounding::nearest:
      break;
  }
  return std::nearbyint(value);
}

uint64_t highest(Type type) {
  return low_bits(UINT64_MAX, type.bit_count() - (type.is_signed() ? 1 : 0));
}

uint64_t lowest(Type type) { return type.is_signed() ? ~highest(type) : 0; }

uint64_t integer_to_integer(uint64_t bits, Conversion c) {
  const uint64_t value = extend(bits, c.from);
  if (!c.mode.saturates) return extend(value, c.to);
  const bool negative = c.from.is_signed() && static_cast<int64_t>(value) < 0;
  return negative ? std::max<int64_t>(value, lowest(c.to)) : std::min(value, highest(c.to));
}

uint64_t real_to_integer(double value, Conversion c) {
  if (std::isnan(value)) {
    const bool gives_zero = c.from.bytes < 8 && c.to.bytes < 8;
    return gives_zero ? 0 : extend(uint64_t{1} << (c.to.bit_count() - 1), c.to);
  }
  if (value >= static_cast<double>(highest(c.to))) return highest(c.to);
  if (value <= static_cast<double>(static_cast<int64_t>(lowest(c.to)))) return lowest(c.to);
  return value < 0 ? static_cast<int64_t>(value) : static_cast<uint64_t>(value);
}

template <class To, class From>
uint64_t rounded_bits(From value, FloatMode mode) {
  To result;
  {
    const RoundingScope scope(mode.rounding);
    result = pinned(static_cast<To>(pinned(value)));
  }
  if (mode.flushes && sizeof(To) == 4) result = flushed(result);
  return std::bit_cast<Stored<To>>(mode.saturates ? saturated(result) : result);
}

template <class From>
uint64_t number_to_real(From value, Conversion c) {
  if (c.to.is_floating()) {
    return c.to.bytes == 8 ? rounded_bits<double>(value, c.mode)
                           : rounded_bits<float>(value, c.mode);
  }
  return narrow_float_bits(static_cast<double>(value), c.to,
                           {c.mode.rounding, false, c.mode.saturates});
}

uint64_t convert_bits(uint64_t bits, Conversion c) {
  if (c.from.is_whole()) {
    if (c.to.is_whole()) return integer_to_integer(bits, c);
    const uint64_t value = extend(bits, c.from);
    return c.from.is_signed() ? number_to_real(static_cast<int64_t>(value), c)
                              : number_to_real(value, c);
  }
  double value = float_value(bits, c.from, c.mode.flushes && c.from.is_floating());
  if (c.to_whole) value = to_whole(value, c.mode.rounding);
  if (c.rectifies && value <= 0) value = 0;
  return c.to.is_whole() ? real_to_integer(value, c) : number_to_real(value, c);
}

void emit_integer_conversion(Decoding& d, Conversion c) {
  Slot value = d.source(1, c.from.bytes == 8 && c.to.bytes == 8 ? kWideType : kWordType);
  const Type narrowest = c.from.bytes < c.to.bytes ? c.from : c.to;
  if (narrowest.bytes < 4) {
    const Slot extended = d.temporary(kWordType);
    emit_extension(d, extended, value, narrowest);
    value = extended;
  }
  // A 32-bit result is widened by its sign if the destination register is wider.
  d.emit_move(d.result(0, narrowest), value);
}

/// False if the conversion is too rare to have vector code.
bool emit_common_conversion(Decoding& d, Conversion c) {
  if (c.mode.flushes || c.mode.saturates) return false;
  const bool plain = c.mode.rounding == Rounding::nearest && !c.to_whole;
  const auto is = [&](Type to, Type from) { return c.to == to && c.from == from; };
  if (c.to.is_whole() && c.from.is_whole()) {
    emit_integer_conversion(d, c);
  } else if (plain && is(type_of<float>(), type_of<int32_t>())) {
    d.compute([](int32_t a) { return static_cast<float>(a); });
  } else if (plain && is(type_of<float>(), type_of<uint32_t>())) {
    d.compute([](uint32_t a) { return static_cast<float>(a); });
  } else if (plain && is(type_of<double>(), type_of<int32_t>())) {
    d.compute([](int32_t a) { return static_cast<double>(a); });
  } else if (plain && is(type_of<double>(), type_of<float>())) {
    d.compute([](float a) { return static_cast<double>(a); });
  } else if (plain && is(type_of<float>(), type_of<double>())) {
    d.compute([](double a) { return static_cast<float>(a); });
  } else {
    return false;
  }
  return true;
}

void decode_cvt(Decoding& d) {
  const std::optional<int> whole = d.take_one_of({"rni", "rzi", "rmi", "rpi"});
  Conversion c{d.take_type(), d.take_type(), take_float_mode(d), whole.has_value(), d.take("relu")};
  if (whole) c.mode.rounding = static_cast<Rounding>(*whole);
  d.require(!c.to.is_predicate() && !c.from.is_predicate());
  if (c.to.is_narrow_float() && c.to.bytes == 4) {
    d.compute_each(
        [](Conversion pair, float high, float low) -> uint32_t {
          return convert_bits(std::bit_cast<uint32_t>(high), pair) << 16 |
                 convert_bits(std::bit_cast<uint32_t>(low), pair);
        },
        c);
    return;
  }
  if (emit_common_conversion(d, c)) return;
  with_unsigned(c.to, [&]<class To>(To) {
    with_unsigned(c.from, [&]<class From>(From) {
      d.emit_scalar([](Conversion each, From bits) -> To { return convert_bits(bits, each); }, c,
                    d.result(0, c.to), {d.source(1, c.from)});
    });
  });
}

}  // namespace

void emit_extension(Decoding& d, Slot result, Slot source, Type type) {
  if (!type.is_signed()) {
    d.emit_vector(
        [](uint32_t a, uint32_t mask) { return a & mask; }, result,
        {source, d.draft().constant(Width::word, low_bits(UINT64_MAX, type.bit_count()))});
  } else if (type.bytes == 1) {
    d.emit_vector([](uint32_t a) { return static_cast<int32_t>(a << 24) >> 24; }, result, {source});
  } else {
    d.emit_vector([](uint32_t a) { return static_cast<int32_t>(a << 16) >> 16; }, result, {source});
  }
}

void add_conversion_opcodes(OpcodeTable& table) { table.emplace("cvt", decode_cvt); }

}  // namespace warpgrade::vgpu
