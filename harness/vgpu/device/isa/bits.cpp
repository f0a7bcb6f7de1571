// Logic, shifts and bit fields.

#include <algorithm>
#include <functional>

#include "vgpu/device/isa/families.h"

namespace warpgrade::vgpu {
namespace {

template <class Operation>
void run_predicate_logic(const Instruction& instruction, Row* rows, Mask lanes, Context&) {
  blend(
      predicate(rows, instruction.results[0]),
      Operation{}(predicate(rows, instruction.sources[0]), predicate(rows, instruction.sources[1])),
      lanes);
}

template <class Operation>
void decode_logic(Decoding& d) {
  constexpr bool kIsAnd = std::is_same_v<Operation, std::bit_and<>>;
  constexpr bool kIsOr = std::is_same_v<Operation, std::bit_or<>>;
  const Type type = d.take_type();
  if (type.is_predicate()) {
    Instruction& instruction = d.emit_pure(run_predicate_logic<Operation>, d.result(0, type),
                                           {d.source(1, type), d.source(2, type)});
    if (kIsAnd) instruction.dependence = Dependence::unless_false;
    if (kIsOr) instruction.dependence = Dependence::unless_true;
    return;
  }
  with_unsigned(type, [&]<class T>(T) {
    Instruction& instruction = d.compute([](T a, T b) -> T { return Operation{}(a, b); });
    if (kIsAnd && sizeof(T) == 4) instruction.dependence = Dependence::unless_zero;
  });
}

void decode_not(Decoding& d) {
  const Type type = d.take_type();
  if (type.is_predicate()) {
    d.emit_pure(run_predicate_logic<std::bit_xor<>>, d.result(0, type),
                {d.source(1, type), d.draft().constant(Width::predicate, 1)});
    return;
  }
  with_unsigned(type, [&]<class T>(T) { d.compute([](T a) { return ~a; }); });
}

void decode_cnot(Decoding& d) {
  d.compute_each([](Type type, uint64_t a) -> uint64_t { return extend(a, type) == 0; },
                 d.take_type());
}

void decode_lop3(Decoding& d) {
  d.require(d.take("b32"));
  d.compute_each([](NoOptions, uint32_t a, uint32_t b, uint32_t c, uint32_t truth_table) {
    uint32_t result = 0;
    for (int row = 0; row < 8; ++row) {
      if (((truth_table >> row) & 1) == 0) continue;
      result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    }
    return result;
  });
}

// A shift by the width or more shifts every bit out, where C++ leaves it undefined.

void decode_shl(Decoding& d) {
  with_unsigned(d.take_type(), [&]<class T>(T) {
    d.compute([](T a, uint32_t count) {
      const T distance = count;
      return distance < 8 * sizeof(T) ? a << (distance & (8 * sizeof(T) - 1)) : T{0};
    });
  });
}

void decode_shr(Decoding& d) {
  const Type type = d.take_type();
  with_integer(type, [&]<class T>(T) {
    d.emit_vector(
        [](T a, uint32_t count) -> T {
          constexpr Stored<T> kLast = 8 * sizeof(T) - 1;
          const Stored<T> distance = count;
          const T shifted = a >> (distance < kLast ? distance : kLast);
          return std::is_signed_v<T> || distance <= kLast ? shifted : T{0};
        },
        d.result(0, type), {d.extended_source(1, type), d.source(2, kWordType)});
  });
}

void decode_funnel_shift(Decoding& d) {
  struct Options {
    bool left;
    bool wraps;
  };
  const Options options{d.take("l"), d.take("wrap")};
  d.require((options.left || d.take("r")) && (options.wraps || d.take("clamp")) && d.take("b32"));
  d.compute_each(
      [](Options o, uint32_t low, uint32_t high, uint32_t count) -> uint32_t {
        const uint64_t both = uint64_t{high} << 32 | low;
        count = o.wraps ? count % 32 : std::min(count, 32U);
        return o.left ? both << count >> 32 : both >> count;
      },
      options);
}

void decode_popc(Decoding& d) {
  with_unsigned(d.take_type(), [&]<class T>(T) {
    d.compute_each([](NoOptions, T a) -> uint32_t { return std::popcount(a); });
  });
}

void decode_clz(Decoding& d) {
  with_unsigned(d.take_type(), [&]<class T>(T) {
    d.compute_each([](NoOptions, T a) -> uint32_t { return std::countl_zero(a); });
  });
}

void decode_brev(Decoding& d) {
  with_unsigned(d.take_type(), [&]<class T>(T) {
    d.compute_each([](NoOptions, T a) {
      T reversed = 0;
      for (size_t bit = 0; bit < 8 * sizeof(T); ++bit) reversed = reversed << 1 | ((a >> bit) & 1);
      return reversed;
    });
  });
}

void decode_bfind(Decoding& d) {
  struct Options {
    Type type;
    bool as_shift;
  };
  d.compute_each(
      [](Options o, uint64_t a) -> uint32_t {
        a = extend(a, o.type);
        if (o.type.is_signed() && static_cast<int64_t>(a) < 0) a = ~a;
        if (a == 0) return UINT32_MAX;
        const int position = 63 - std::countl_zero(a);
        return o.as_shift ? o.type.bit_count() - 1 - position : position;
      },
      Options{d.take_type(), d.take("shiftamt")});
}

void decode_fns(Decoding& d) {
  d.require(d.take("b32"));
  d.compute_each([](NoOptions, uint32_t mask, uint32_t base, int32_t offset) -> uint32_t {
    if (offset == 0) return base < 32 && has_lane(mask, base) ? base : UINT32_MAX;
    const int step = offset < 0 ? -1 : 1;
    for (uint32_t position = base; position < 32; position += step) {
      if (has_lane(mask, position)) offset -= step;
      if (offset == 0) return position;
    }
    return UINT32_MAX;
  });
}

void decode_bfe(Decoding& d) {
  d.compute_each(
      [](Type type, uint64_t a, uint8_t position, uint8_t length) -> uint64_t {
        if (length == 0) return 0;
        a = extend(a, type);
        const uint64_t above = type.is_signed() && static_cast<int64_t>(a) < 0 ? UINT64_MAX : 0;
        const uint64_t shifted = position >= 64 ? above : ((a ^ above) >> position) ^ above;
        const uint64_t field = low_bits(shifted, length);
        const bool negative = type.is_signed() && length < 64 && (field >> (length - 1)) != 0;
        return negative ? field | UINT64_MAX << length : field;
      },
      d.take_type());
}

void decode_bfi(Decoding& d) {
  d.require(d.take("b32") || d.take("b64"));
  d.compute_each([](NoOptions, uint64_t field, uint64_t base, uint8_t position, uint8_t length) {
    if (position >= 64) return base;
    const uint64_t mask = low_bits(UINT64_MAX, length) << position;
    return (base & ~mask) | ((field << position) & mask);
  });
}

void decode_bmsk(Decoding& d) {
  const bool wraps = d.take("wrap");
  d.require((wraps || d.take("clamp")) && d.take("b32"));
  d.compute_each(
      [](bool wrap, uint32_t position, uint32_t length) -> uint32_t {
        const auto limited = [wrap](uint32_t n) { return wrap ? n % 32 : std::min(n, 32U); };
        return ((uint64_t{1} << limited(length)) - 1) << limited(position);
      },
      wraps);
}

void decode_prmt(Decoding& d) {
  // Each named mode is the general one with a selector chosen by two bits.
  static constexpr std::array<std::array<uint16_t, 4>, 6> kSelectors{{
      {0x3210, 0x4321, 0x5432, 0x6543},
      {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333},
      {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210},
      {0x1010, 0x3232, 0x1010, 0x3232},
  }};
  d.require(d.take("b32"));
  d.compute_each(
      [](int mode, uint32_t low, uint32_t high, uint32_t selector) {
        if (mode >= 0) selector = kSelectors[mode][selector % 4];
        const uint64_t bytes = uint64_t{high} << 32 | low;
        uint32_t result = 0;
        for (int i = 0; i < 4; ++i, selector >>= 4) {
          uint32_t byte = (bytes >> (8 * (selector % 8))) & 0xff;
          if ((selector & 8) != 0) byte = (byte & 0x80) != 0 ? 0xff : 0;
          result |= byte << (8 * i);
        }
        return result;
      },
      d.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}).value_or(-1));
}

}  // namespace

void add_bit_opcodes(OpcodeTable& table) {
  table.insert({
      {"and", decode_logic<std::bit_and<>>},
      {"or", decode_logic<std::bit_or<>>},
      {"xor", decode_logic<std::bit_xor<>>},
      {"not", decode_not},
      {"cnot", decode_cnot},
      {"lop3", decode_lop3},
      {"shl", decode_shl},
      {"shr", decode_shr},
      {"shf", decode_funnel_shift},
      {"popc", decode_popc},
      {"clz", decode_clz},
      {"brev", decode_brev},
      {"bfind", decode_bfind},
      {"fns", decode_fns},
      {"bfe", decode_bfe},
      {"bfi", decode_bfi},
      {"bmsk", decode_bmsk},
      {"prmt", decode_prmt},
  });
}

}  // namespace warpgrade::vgpu
