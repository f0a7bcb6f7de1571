// The maths library: a call to __wg_NAME runs the host's libm function NAME for each lane.

#include <dlfcn.h>

#include "vgpu/device/isa/families.h"

namespace warpgrade::vgpu {
namespace {

enum class Signature { unary, binary, ternary, scaled, ordered, to_int, to_long };

/// The names of the double versions; each float version adds an f.
std::optional<Signature> signature_of(std::string_view name) {
  static constexpr auto kNames = std::to_array<std::pair<Signature, std::string_view>>({
      {Signature::unary,
       " acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs"
       " floor j0 j1 lgamma log log10 log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh"
       " tgamma trunc y0 y1 "},
      {Signature::binary, " atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder "},
      {Signature::ternary, " fma "},
      {Signature::scaled, " ldexp scalbn "},
      {Signature::ordered, " jn yn "},
      {Signature::to_int, " ilogb "},
      {Signature::to_long, " llrint llround lrint lround "},
  });
  const std::string word = " " + std::string(name) + " ";
  for (const auto& [signature, names] : kNames) {
    if (names.find(word) != std::string_view::npos) return signature;
  }
  return std::nullopt;
}

struct MathsCall {
  Decoding& d;
  void* function;
  std::span<const ptx::Operand> results;
  std::span<const ptx::Operand> arguments;

  template <class R, class... Arguments>
  void emit() const {
    using Pointer = R (*)(Arguments...);
    d.require(results.size() == 1 && arguments.size() == sizeof...(Arguments));
    size_t index = 0;
    d.emit_scalar([](Pointer call, Arguments... values) { return call(values...); },
                  reinterpret_cast<Pointer>(function), d.result(results[0], type_of<R>()),
                  {d.source(arguments[index++], type_of<Arguments>())...});
  }

  template <class T>
  void emit_with(Signature signature) const {
    switch (signature) {
      case Signature::unary:
        return emit<T, T>();
      case Signature::binary:
        return emit<T, T, T>();
      case Signature::ternary:
        return emit<T, T, T, T>();
      case Signature::scaled:
        return emit<T, T, int32_t>();
      case Signature::ordered:
        return emit<T, int32_t, T>();
      case Signature::to_int:
        return emit<int32_t, T>();
      case Signature::to_long:
        return emit<int64_t, T>();
    }
  }
};

}  // namespace

bool emit_maths_call(Decoding& d, const std::string& name, std::span<const ptx::Operand> results,
                     std::span<const ptx::Operand> arguments) {
  constexpr std::string_view kPrefix = "__wg_";
  if (!name.starts_with(kPrefix)) return false;
  // From libm itself: a student's program may define a function of the same name.
  static void* const libm = ::dlopen("libm.so.6", RTLD_LAZY);
  const std::string own = name.substr(kPrefix.size());
  const MathsCall call{d, libm == nullptr ? nullptr : ::dlsym(libm, own.c_str()), results,
                       arguments};
  if (call.function == nullptr) return false;
  if (const std::optional<Signature> signature = signature_of(own)) {
    call.emit_with<double>(*signature);
    return true;
  }
  const std::optional<Signature> signature = signature_of(own.substr(0, own.size() - 1));
  if (!signature || !own.ends_with('f')) return false;
  call.emit_with<float>(*signature);
  return true;
}

}  // namespace warpgrade::vgpu
