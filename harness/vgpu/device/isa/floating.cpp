// Arithmetic on floats and doubles. An .approx instruction gives the correctly rounded value, which
// lies within the error that PTX allows it.

#include "vgpu/device/isa/families.h"
#include "vgpu/device/isa/rounding.h"

namespace warpgrade::vgpu {
namespace {

/// Runs `Operation` under a mode that vector code does not cover.
template <class Operation, class T, class... Operands>
T in_mode(FloatMode mode, Operands... operands) {
  T result;
  {
    const RoundingScope scope(mode.rounding);
    result = pinned<T>(Operation{}(pinned(mode.flushes ? flushed(operands) : operands)...));
  }
  if (mode.flushes) result = flushed(result);
  return mode.saturates ? saturated(result) : result;
}

FloatMode take_accuracy_and_mode(Decoding& d) {
  d.take_one_of({"approx", "full"});
  return take_float_mode(d);
}

/// `Operation` is a lambda over `auto`; kVector says whether it repays vector code.
template <bool kVector, class Operation>
void decode_unary(Decoding& d, Operation) {
  const FloatMode mode = take_accuracy_and_mode(d);
  with_floating(d.take_type(), [&]<class T>(T) {
    if constexpr (kVector) {
      if (mode.is_plain()) return void(d.compute([](T a) -> T { return Operation{}(a); }));
    }
    d.compute_each([](FloatMode m, T a) { return in_mode<Operation, T>(m, a); }, mode);
  });
}

template <class Operation>
void decode_binary(Decoding& d, Operation) {
  const FloatMode mode = take_accuracy_and_mode(d);
  with_floating(d.take_type(), [&]<class T>(T) {
    if (mode.is_plain()) {
      d.compute([](T a, T b) -> T { return Operation{}(a, b); });
    } else {
      d.compute_each([](FloatMode m, T a, T b) { return in_mode<Operation, T>(m, a, b); }, mode);
    }
  });
}

void decode_fma(Decoding& d) {
  using Fused = decltype([](auto a, auto b, auto c) { return std::fma(a, b, c); });
  const FloatMode mode = take_float_mode(d);
  with_floating(d.take_type(), [&]<class T>(T) {
    if (mode.is_plain()) {
      d.compute([](T a, T b, T c) -> T { return std::fma(a, b, c); });
    } else {
      d.compute_each([](FloatMode m, T a, T b, T c) { return in_mode<Fused, T>(m, a, b, c); },
                     mode);
    }
  });
}

void decode_float_min(Decoding& d) {
  if (d.take("NaN")) {
    decode_binary(d,
                  [](auto a, auto b) { return std::isunordered(a, b) ? a + b : float_min(a, b); });
  } else {
    decode_binary(d, [](auto a, auto b) { return float_min(a, b); });
  }
}

void decode_float_max(Decoding& d) {
  if (d.take("NaN")) {
    decode_binary(d,
                  [](auto a, auto b) { return std::isunordered(a, b) ? a + b : float_max(a, b); });
  } else {
    decode_binary(d, [](auto a, auto b) { return float_max(a, b); });
  }
}

void decode_testp(Decoding& d) {
  const std::optional<int> test =
      d.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  d.require(test.has_value());
  with_floating(d.take_type(), [&]<class T>(T) {
    d.compute_each(
        [](int which, T a) {
          const std::array answers{std::isfinite(a),
                                   std::isinf(a),
                                   !std::isnan(a),
                                   std::isnan(a),
                                   std::isnormal(a) || a == 0,
                                   std::fpclassify(a) == FP_SUBNORMAL};
          return answers[which];
        },
        *test);
  });
}

}  // namespace

void add_floating_opcodes(OpcodeTable& table) {
  using D = Decoding;
  table.insert({
      {"add", [](D& d) { decode_binary(d, [](auto a, auto b) { return a + b; }); }},
      {"sub", [](D& d) { decode_binary(d, [](auto a, auto b) { return a - b; }); }},
      {"mul", [](D& d) { decode_binary(d, [](auto a, auto b) { return a * b; }); }},
      {"div", [](D& d) { decode_binary(d, [](auto a, auto b) { return a / b; }); }},
      {"copysign",
       [](D& d) { decode_binary(d, [](auto a, auto b) { return std::copysign(b, a); }); }},
      {"fma", decode_fma},
      {"mad", decode_fma},
      {"min", decode_float_min},
      {"max", decode_float_max},
      {"testp", decode_testp},
      {"abs", [](D& d) { decode_unary<true>(d, [](auto a) { return std::fabs(a); }); }},
      {"neg", [](D& d) { decode_unary<true>(d, [](auto a) { return -a; }); }},
      {"rcp", [](D& d) { decode_unary<true>(d, [](auto a) { return 1 / a; }); }},
      {"sqrt", [](D& d) { decode_unary<true>(d, [](auto a) { return std::sqrt(a); }); }},
      {"rsqrt", [](D& d) { decode_unary<false>(d, [](double a) { return 1 / std::sqrt(a); }); }},
      {"sin", [](D& d) { decode_unary<false>(d, [](double a) { return std::sin(a); }); }},
      {"cos", [](D& d) { decode_unary<false>(d, [](double a) { return std::cos(a); }); }},
      {"tanh", [](D& d) { decode_unary<false>(d, [](double a) { return std::tanh(a); }); }},
      {"lg2", [](D& d) { decode_unary<false>(d, [](double a) { return std::log2(a); }); }},
      {"ex2", [](D& d) { decode_unary<false>(d, [](double a) { return std::exp2(a); }); }},
  });
}

}  // namespace warpgrade::vgpu
