#include "vgpu/device/core/vector_code.h"

#include <cstdlib>
#include <string_view>

namespace warpgrade::vgpu {

VectorLevel vector_level() {
  static const VectorLevel level = [] {
#if defined(__x86_64__)
    const char* setting = std::getenv("WARPGRADE_VECTOR");
    const std::string_view limit = setting == nullptr ? "" : setting;
    __builtin_cpu_init();
    const bool avx2 = limit != "portable" && __builtin_cpu_supports("avx2") &&
                      __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    const bool avx512 = avx2 && limit != "avx2" && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    if (avx512) return VectorLevel::avx512;
    if (avx2) return VectorLevel::avx2;
#endif
    return VectorLevel::portable;
  }();
  return level;
}

}  // namespace warpgrade::vgpu
