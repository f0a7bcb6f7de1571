// Integer arithmetic.

#include <algorithm>

#include "vgpu/device/isa/decode.h"
#include "vgpu/device/isa/families.h"

namespace warpgrade::vgpu {
namespace {

__extension__ using Int128 = __int128;
__extension__ using Unsigned128 = unsigned __int128;

Type take_integer_type(Decoding& d) {
  const Type type = d.take_type();
  d.require(type.is_whole() && type.bytes >= 2);
  return type;
}

Int128 value_of(uint64_t bits, Type type) {
  const uint64_t extended = extend(bits, type);
  return type.is_signed() ? Int128{static_cast<int64_t>(extended)} : Int128{extended};
}

Unsigned128 full_product(uint64_t a, uint64_t b, Type type) {
  return static_cast<Unsigned128>(value_of(a, type)) * static_cast<Unsigned128>(value_of(b, type));
}

int32_t clamp_to_word(int64_t value) {
  return static_cast<int32_t>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX));
}

struct CarryOptions {
  uint8_t bits;
  bool subtracts;
  bool gives_carry;
};

/// add.cc, addc, sub.cc, subc, and the sum within mad.cc and madc.
void emit_with_carry(Decoding& d, Type type, Slot a, Slot b, bool sets_carry) {
  const bool subtracts = d.opcode().starts_with("sub");
  const Slot carry =
      d.opcode().ends_with('c') ? d.draft().carry : d.draft().constant(Width::word, 0);
  const auto step = [](CarryOptions options, uint64_t x, uint64_t y, uint32_t in) -> uint64_t {
    const Unsigned128 left = low_bits(x, options.bits);
    const Unsigned128 right = Unsigned128{low_bits(y, options.bits)} + in;
    const Unsigned128 sum = options.subtracts ? left - right : left + right;
    return options.gives_carry ? (sum >> options.bits) & 1 : sum;
  };
  const auto bits = static_cast<uint8_t>(type.bit_count());
  const Slot sum = d.temporary(kWideType);
  d.emit_scalar(step, CarryOptions{bits, subtracts, false}, sum, {a, b, carry});
  if (sets_carry) {
    const Slot out = d.temporary(kWideType);
    d.emit_scalar(step, CarryOptions{bits, subtracts, true}, out, {a, b, carry});
    d.emit_move(d.draft().carry, out);
  }
  d.emit_move(d.result(0, type), sum);
}

void decode_integer_sum(Decoding& d) {
  const Type type = take_integer_type(d);
  const bool subtracts = d.opcode().starts_with("sub");
  if (const bool sets_carry = d.take("cc"); sets_carry || d.opcode().ends_with('c')) {
    emit_with_carry(d, type, d.source(1, kWideType), d.source(2, kWideType), sets_carry);
  } else if (d.take("sat")) {
    d.compute_each([](bool minus, int32_t a,
                      int32_t b) { return clamp_to_word(minus ? int64_t{a} - b : int64_t{a} + b); },
                   subtracts);
  } else {
    with_unsigned(type, [&]<class T>(T) {
      if (subtracts) return void(d.compute([](T a, T b) { return a - b; }));
      d.compute([](T a, T b) { return a + b; }).form = sizeof(T) == 8 ? Form::wide_sum : Form::pure;
    });
  }
}

enum class Part { low, high, wide };

Part take_part(Decoding& d) {
  const std::optional<int> part = d.take_one_of({"lo", "hi", "wide"});
  d.require(part.has_value());
  return static_cast<Part>(*part);
}

Type product_type(Type type, Part part) {
  return part == Part::wide ? Type{type.family, static_cast<uint8_t>(2 * type.bytes)} : type;
}

void emit_product(Decoding& d, Slot result, Type type, Part part) {
  d.require(part != Part::wide || type.bytes < 8);
  const Slot a = part == Part::low ? d.source(1, type) : d.extended_source(1, type);
  const Slot b = part == Part::low ? d.source(2, type) : d.extended_source(2, type);
  if (part == Part::low || (part == Part::wide && type.bytes == 2)) {
    with_unsigned(type, [&]<class T>(T) {
      d.emit_vector([](T x, T y) { return x * y; }, result, {a, b}).dependence =
          sizeof(T) == 4 ? Dependence::unless_zero : Dependence::all;
    });
  } else if (part == Part::wide && type.is_signed()) {
    d.emit_vector([](int32_t x, int32_t y) { return int64_t{x} * y; }, result, {a, b}).form =
        Form::signed_product;
  } else if (part == Part::wide) {
    d.emit_vector([](uint32_t x, uint32_t y) { return uint64_t{x} * y; }, result, {a, b}).form =
        Form::unsigned_product;
  } else if (type.bytes == 4 && type.is_signed()) {
    d.emit_vector([](int32_t x, int32_t y) -> int32_t { return int64_t{x} * y >> 32; }, result,
                  {a, b});
  } else if (type.bytes == 4) {
    d.emit_vector([](uint32_t x, uint32_t y) -> uint32_t { return uint64_t{x} * y >> 32; }, result,
                  {a, b});
  } else {
    with_unsigned(type, [&]<class T>(T) {
      d.emit_scalar([](Type t, T x, T y) -> T { return full_product(x, y, t) >> t.bit_count(); },
                    type, result, {a, b});
    });
  }
}

void decode_integer_mul(Decoding& d) {
  const Type type = take_integer_type(d);
  const Part part = take_part(d);
  emit_product(d, d.result(0, product_type(type, part)), type, part);
}

void emit_product_plus_addend(Decoding& d, Type type, Slot product) {
  const Slot addend = d.source(3, type);
  if (d.take("sat")) {
    d.require(type.bytes == 4);
    d.emit_scalar([](NoOptions, int32_t a, int32_t b) { return clamp_to_word(int64_t{a} + b); },
                  NoOptions{}, d.result(0, type), {product, addend});
    return;
  }
  with_unsigned(type, [&]<class T>(T) {
    d.emit_vector([](T a, T b) { return a + b; }, d.result(0, type), {product, addend});
  });
}

void decode_integer_mad(Decoding& d) {
  const Type type = take_integer_type(d);
  const Part part = take_part(d);
  const bool sets_carry = d.take("cc");
  const bool carries = sets_carry || d.opcode() == "madc";
  if (!carries && part == Part::low && type.bytes == 4) {
    d.compute([](uint32_t a, uint32_t b, uint32_t c) { return a * b + c; });
    return;
  }
  const Slot product = d.temporary(product_type(type, part));
  emit_product(d, product, type, part);
  if (!carries) return emit_product_plus_addend(d, product_type(type, part), product);
  const Slot widened = d.temporary(kWideType);
  d.emit_move(widened, product);
  emit_with_carry(d, type, widened, d.source(3, kWideType), sets_carry);
}

void decode_product24(Decoding& d) {
  struct Options {
    bool is_signed;
    bool high;
  };
  const Type type = take_integer_type(d);
  d.require(type.bytes == 4);
  const Options options{type.is_signed(), take_part(d) == Part::high};
  const Slot product = d.opcode() == "mad24" ? d.temporary(type) : d.result(0, type);
  d.emit_scalar(
      [](Options o, uint32_t a, uint32_t b) -> uint32_t {
        const Type factor{o.is_signed ? Type::Family::integer : Type::Family::natural, 3};
        return extend(a, factor) * extend(b, factor) >> (o.high ? 16 : 0);
      },
      options, product, {d.source(1, type), d.source(2, type)});
  if (d.opcode() == "mad24") emit_product_plus_addend(d, type, product);
}

/// Division by zero does not trap on a GPU; it gives all ones.
template <class T>
[[gnu::always_inline]] inline T quotient(T a, T b) {
  const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);
  const T divisor = b == 0 || negates ? 1 : b;
  T result;
  if constexpr (sizeof(T) == 4) {
    // Exact for 32 bits, and unlike integer division it has vector instructions.
    result = static_cast<T>(static_cast<double>(a) / static_cast<double>(divisor));
  } else {
    result = a / divisor;
  }
  return b == 0 ? static_cast<T>(-1) : negates ? static_cast<T>(Stored<T>{0} - a) : result;
}

template <class T>
[[gnu::always_inline]] inline T remainder_of(T a, T b) {
  const Stored<T> taken = static_cast<Stored<T>>(quotient(a, b)) * static_cast<Stored<T>>(b);
  return b == 0 ? static_cast<T>(-1) : static_cast<T>(a - taken);
}

void decode_division(Decoding& d) {
  const Type type = take_integer_type(d);
  const Slot a = d.extended_source(1, type);
  const Slot b = emit_divisor_check(d, d.extended_source(2, type), type);
  const Slot result = d.result(0, type);
  const bool divides = d.opcode() == "div";
  with_integer(type, [&]<class T>(T) {
    if constexpr (sizeof(T) == 8) {
      d.emit_scalar(
          [](bool whole, T x, T y) { return whole ? quotient(x, y) : remainder_of(x, y); }, divides,
          result, {a, b});
    } else if (divides) {
      d.emit_vector([](T x, T y) { return quotient(x, y); }, result, {a, b});
    } else {
      d.emit_vector([](T x, T y) { return remainder_of(x, y); }, result, {a, b});
    }
  });
}

void decode_integer_extreme(Decoding& d) {
  const Type type = take_integer_type(d);
  const Slot a = d.extended_source(1, type);
  const Slot b = d.extended_source(2, type);
  const Slot result = d.result(0, type);
  with_integer(type, [&]<class T>(T) {
    d.opcode() == "min" ? d.emit_vector([](T x, T y) { return x < y ? x : y; }, result, {a, b})
                        : d.emit_vector([](T x, T y) { return x < y ? y : x; }, result, {a, b});
  });
}

void decode_integer_sign(Decoding& d) {
  const Type type = take_integer_type(d);
  const Slot a = d.extended_source(1, type);
  const Slot result = d.result(0, type);
  with_unsigned(type, [&]<class T>(T) {
    if (d.opcode() == "neg") {
      d.emit_vector([](T x) { return T{0} - x; }, result, {a});
    } else {
      d.emit_vector([](T x) { return std::make_signed_t<T>(x) < 0 ? T{0} - x : x; }, result, {a});
    }
  });
}

/// sources[0] plus sources[1], widened as an `Index` and shifted left by `options`.
template <class Index>
[[gnu::always_inline]] inline void run_address(const Instruction& sum, Row* rows, Mask lanes,
                                               Context&) {
  const uint64_t* bases = wides(rows, sum.sources[0]);
  const uint32_t* indices = words(rows, sum.sources[1]);
  const uint64_t shift = sum.options % 64;
  uint64_t spare[kWarpSize];
  uint64_t* const kept = wides(rows, sum.results[0]);
  uint64_t* const values = lanes == kAllLanes ? kept : spare;
  WARPGRADE_INDEPENDENT_LANES
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const auto index = static_cast<uint64_t>(int64_t{static_cast<Index>(indices[lane])});
    values[lane] = bases[lane] + (index << shift);
  }
  if (lanes != kAllLanes) keep_lanes(kept, spare, lanes);
}

void decode_sad(Decoding& d) {
  d.compute_each(
      [](Type type, uint64_t a, uint64_t b, uint64_t c) {
        const Int128 difference = value_of(a, type) - value_of(b, type);
        return c + static_cast<uint64_t>(difference < 0 ? -difference : difference);
      },
      take_integer_type(d));
}

void decode_dot_product(Decoding& d) {
  struct Options {
    Type left;
    Type right;
    uint8_t first_right;
  };
  const bool pairs = d.opcode() == "dp2a";
  const bool high = pairs && take_part(d) == Part::high;
  const Type left{take_integer_type(d).family, static_cast<uint8_t>(pairs ? 2 : 1)};
  const Type right{take_integer_type(d).family, 1};
  d.compute_each(
      [](Options o, uint32_t a, uint32_t b, uint32_t sum) {
        for (int i = 0; i < 4 / o.left.bytes; ++i) {
          sum += extend(a >> (i * o.left.bit_count()), o.left) *
                 extend(b >> (8 * (o.first_right + i)), o.right);
        }
        return sum;
      },
      Options{left, right, static_cast<uint8_t>(high ? 2 : 0)});
}

}  // namespace

void fuse_into_address(const Draft& draft, Instruction& sum, const Instruction& product,
                       Slot base) {
  if (product.form != Form::signed_product && product.form != Form::unsigned_product) return;
  const uint64_t scale = draft.registers[product.sources[1]].constant.value_or(0);
  if (!std::has_single_bit(scale) || scale > INT32_MAX) return;
  sum.run = product.form == Form::signed_product ? best_version<&run_address<int32_t>>()
                                                 : best_version<&run_address<uint32_t>>();
  sum.sources = {base, product.sources[0]};
  sum.options = std::countr_zero(scale);
  sum.form = Form::pure;
}

void emit_wide_sum(Decoding& d, Slot result, Slot source, uint64_t addend) {
  if (addend == 0) return d.emit_move(result, source);
  d.emit_vector([](uint64_t a, uint64_t b) { return a + b; }, result,
                {source, d.draft().constant(Width::wide, addend)});
}

void add_integer_opcodes(OpcodeTable& table) {
  table.insert({
      {"add", decode_integer_sum},
      {"addc", decode_integer_sum},
      {"sub", decode_integer_sum},
      {"subc", decode_integer_sum},
      {"mul", decode_integer_mul},
      {"mad", decode_integer_mad},
      {"madc", decode_integer_mad},
      {"mul24", decode_product24},
      {"mad24", decode_product24},
      {"div", decode_division},
      {"rem", decode_division},
      {"min", decode_integer_extreme},
      {"max", decode_integer_extreme},
      {"neg", decode_integer_sign},
      {"abs", decode_integer_sign},
      {"sad", decode_sad},
      {"dp4a", decode_dot_product},
      {"dp2a", decode_dot_product},
  });
}

}  // namespace warpgrade::vgpu
