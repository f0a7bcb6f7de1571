// Comparing and selecting.

#include "vgpu/device/isa/families.h"
#include "vgpu/device/isa/rounding.h"

namespace warpgrade::vgpu {
namespace {

/// A comparison is the set of outcomes for which it holds.
enum Outcome : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8, kAnyOutcome = 15 };

uint8_t take_comparison(Decoding& d) {
  // Listed so that each one's position, plus one, is its set of outcomes.
  const std::optional<int> position = d.take_one_of(
      {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (position) return *position + 1;
  const std::optional<int> unsigned_form = d.take_one_of({"lo", "ls", "hi", "hs"});
  d.require(unsigned_form.has_value());
  constexpr std::array<uint8_t, 4> kOutcomes{kLess, kLess | kEqual, kGreater, kGreater | kEqual};
  return kOutcomes[*unsigned_form];
}

template <class T>
void emit_integer_comparison(Decoding& d, Slot result, Slot a, Slot b, uint8_t outcomes) {
  d.require(outcomes < (kLess | kEqual | kGreater));
  const bool inverts = std::popcount(outcomes) == 2;
  if (inverts) outcomes ^= kLess | kEqual | kGreater;
  if (outcomes == kGreater) std::swap(a, b);
  Instruction& instruction = outcomes == kEqual
                                 ? d.emit_vector([](T x, T y) { return x == y; }, result, {a, b})
                                 : d.emit_vector([](T x, T y) { return x < y; }, result, {a, b});
  instruction.invert = inverts ? kAllLanes : 0;
}

/// False if the comparison is too rare to have vector code.
template <class T>
bool emit_float_comparison(Decoding& d, Slot result, Slot a, Slot b, uint8_t outcomes) {
  const bool inverts = (outcomes & kUnordered) != 0;
  if (inverts) outcomes ^= kAnyOutcome;
  if ((outcomes & kLess) != 0 && (outcomes & kGreater) != 0) return false;
  if ((outcomes & kGreater) != 0) std::swap(a, b);
  Instruction& instruction =
      outcomes == kEqual         ? d.emit_vector([](T x, T y) { return x == y; }, result, {a, b})
      : (outcomes & kEqual) != 0 ? d.emit_vector([](T x, T y) { return x <= y; }, result, {a, b})
                                 : d.emit_vector([](T x, T y) { return x < y; }, result, {a, b});
  instruction.invert = inverts ? kAllLanes : 0;
  return true;
}

struct Comparison {
  Type type;
  uint8_t outcomes;
  bool flushes;
  uint8_t shift = 0;  ///< 16 for the upper halves of pairs
};

Slot emit_comparison(Decoding& d, Comparison comparison, Slot result) {
  const Type type = comparison.type;
  d.require(!type.is_predicate());
  const Slot a = type.is_whole() ? d.extended_source(1, type) : d.source(1, type);
  const Slot b = type.is_whole() ? d.extended_source(2, type) : d.source(2, type);
  bool done = type.is_whole();
  if (done) {
    with_integer(type, [&]<class T>(T) {
      emit_integer_comparison<T>(d, result, a, b, comparison.outcomes);
    });
  } else if (type.is_floating() && !comparison.flushes) {
    with_floating(type, [&]<class T>(T) {
      done = emit_float_comparison<T>(d, result, a, b, comparison.outcomes);
    });
  }
  if (done) return result;
  with_unsigned(type, [&]<class T>(T) {
    d.emit_scalar(
        [](Comparison c, T left, T right) {
          const double x = float_value(left >> c.shift, c.type, c.flushes);
          const double y = float_value(right >> c.shift, c.type, c.flushes);
          return (c.outcomes & (x < y    ? kLess
                                : x == y ? kEqual
                                : x > y  ? kGreater
                                         : kUnordered)) != 0;
        },
        comparison, result, {a, b});
  });
  return result;
}

/// Joins `truth`, or its opposite, with the fourth operand as .and, .or or .xor says.
void emit_joined(Decoding& d, Slot result, Slot truth, bool opposite, std::optional<int> join) {
  struct Options {
    int8_t join;
    bool opposite;
  };
  const Slot other = join ? d.source(3, kPredicateType) : d.draft().constant(Width::predicate, 1);
  d.emit_scalar(
      [](Options o, bool a, bool b) {
        a = a != o.opposite;
        return o.join == 0 ? a && b : o.join == 1 ? a || b : a != b;
      },
      Options{static_cast<int8_t>(join.value_or(0)), opposite}, result, {truth, other});
}

bool is_pair(Type type) { return type.is_narrow_float() && type.bytes == 4; }

void decode_setp(Decoding& d) {
  Comparison comparison{d.take_type(), take_comparison(d), d.take("ftz")};
  const std::optional<int> join = d.take_one_of({"and", "or", "xor"});
  const std::span<const ptx::Operand> results = d.elements(0);
  d.require(results.size() == 1 || results.size() == 2);
  if (results.size() == 1 && !join) {
    emit_comparison(d, comparison, d.result(results[0], kPredicateType));
    return;
  }
  const Slot truth = emit_comparison(d, comparison, d.temporary(kPredicateType));
  // The first result is delivered last, since it may be the operand that both are joined with.
  const Slot first = d.temporary(kPredicateType);
  emit_joined(d, first, truth, false, join);
  if (results.size() == 2) {
    const bool pair = is_pair(comparison.type);
    comparison.shift = 16;
    const Slot second = pair ? emit_comparison(d, comparison, d.temporary(kPredicateType)) : truth;
    emit_joined(d, d.result(results[1], kPredicateType), second, !pair, join);
  }
  d.emit_move(d.result(results[0], kPredicateType), first);
}

uint32_t bits_of_true(Type type) {
  if (type.is_whole()) return UINT32_MAX;
  if (type.is_floating()) return std::bit_cast<uint32_t>(1.0F);
  return narrow_float_bits(1, type) * 0x10001U;
}

void decode_set(Decoding& d) {
  const Type result_type = d.take_type();
  Comparison comparison{d.take_type(), take_comparison(d), d.take("ftz")};
  const std::optional<int> join = d.take_one_of({"and", "or", "xor"});
  const auto emit_truth = [&] {
    const Slot truth = emit_comparison(d, comparison, d.temporary(kPredicateType));
    emit_joined(d, truth, truth, false, join);
    return truth;
  };
  const Slot low = emit_truth();
  comparison.shift = 16;
  const Slot high = is_pair(comparison.type) ? emit_truth() : low;
  d.emit_scalar([](uint32_t yes, bool a,
                   bool b) { return yes & ((a ? 0xffffU : 0) | (b ? 0xffff0000U : 0)); },
                bits_of_true(result_type), d.result(0, kWordType), {low, high});
}

void emit_choice(Decoding& d, Type type, Slot condition) {
  d.require(!type.is_predicate());
  with_unsigned(type, [&]<class T>(T) {
    d.emit_vector([](T a, T b, bool first) { return first ? a : b; }, d.result(0, type),
                  {d.source(1, type), d.source(2, type), condition})
        .dependence = Dependence::choice;
  });
}

void decode_selp(Decoding& d) { emit_choice(d, d.take_type(), d.source(3, kPredicateType)); }

void decode_slct(Decoding& d) {
  const Type type = d.take_type();
  const Comparison test{d.take_type(), kGreater | kEqual, d.take("ftz")};
  d.require(test.type.bytes == 4);
  const Slot condition = d.temporary(kPredicateType);
  d.emit_scalar(
      [](Comparison c, int32_t a) {
        return c.type.is_whole() ? a >= 0 : float_value(a, c.type, c.flushes) >= 0;
      },
      test, condition, {d.source(3, test.type)});
  emit_choice(d, type, condition);
}

}  // namespace

void add_comparison_opcodes(OpcodeTable& table) {
  table.insert(
      {{"setp", decode_setp}, {"set", decode_set}, {"selp", decode_selp}, {"slct", decode_slct}});
}

}  // namespace warpgrade::vgpu
