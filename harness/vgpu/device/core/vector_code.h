#pragma once

// Compiles an inlined function once for each instruction set, and picks one at run time.

/// Before a loop over lanes that may write where it reads, but only each lane's own place.
#if defined(__clang__)
#define WARPGRADE_INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#else
#define WARPGRADE_INDEPENDENT_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#endif

namespace warpgrade::vgpu {

enum class VectorLevel { portable, avx2, avx512 };

/// The best that this processor has. WARPGRADE_VECTOR=portable or avx2 lowers it.
VectorLevel vector_level();

template <auto kBody, class Pointer = decltype(kBody)>
struct Versions;

template <auto kBody, class R, class... Arguments>
struct Versions<kBody, R (*)(Arguments...)> {
  static R portable(Arguments... arguments) { return kBody(arguments...); }
#if defined(__x86_64__)
  [[gnu::target("avx2,fma,bmi2")]] static R avx2(Arguments... arguments) {
    return kBody(arguments...);
  }
  [[gnu::target("avx512f,avx512dq,avx512bw,avx512vl,fma,bmi2")]] static R avx512(
      Arguments... arguments) {
    return kBody(arguments...);
  }
#endif
};

/// `kBody` must be always_inline, or every version would call the same portable code.
template <auto kBody>
decltype(kBody) best_version() {
#if defined(__x86_64__)
  if (vector_level() == VectorLevel::avx512) return &Versions<kBody>::avx512;
  if (vector_level() == VectorLevel::avx2) return &Versions<kBody>::avx2;
#endif
  return &Versions<kBody>::portable;
}

}  // namespace warpgrade::vgpu
