#include "vgpu/device/isa/gather.h"

#include <algorithm>
#include <cstring>

#include "vgpu/device/core/vector_code.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace warpgrade::vgpu {
namespace {

void gather_words(const Access& access, const std::byte* bytes, uint32_t* values) {
  for (const int lane : EachLane{access.lanes}) {
    std::memcpy(&values[lane], bytes + access.offsets[lane], sizeof(uint32_t));
  }
}

#if defined(__x86_64__)

// Lanes mostly read near each other. Loading that neighbourhood once, and permuting it, is several
// times quicker than a gather instruction. Gathers take signed offsets, hence the 2 GiB tests.

/// How many words lie between `offset` and the region's end, up to `most`.
uint32_t words_from(const Access& access, const std::byte* bytes, uint32_t offset, uint32_t most) {
  const uint32_t left = (access.region.bytes + access.region.size - bytes - offset) / 4;
  return left < most ? left : most;
}

[[gnu::target("avx2")]] void gather_words_avx2(const Access& access, const std::byte* bytes,
                                               uint32_t* values) {
  const int64_t last_window = access.region.bytes + access.region.size - bytes - 32;
  if (access.lanes != kAllLanes || last_window < 0 || access.region.size > INT32_MAX)
    return gather_words(access, bytes, values);
#pragma GCC unroll 4
  for (int lane = 0; lane < kWarpSize; lane += 8) {
    const uint32_t first = std::min(access.offsets[lane], static_cast<uint32_t>(last_window));
    const __m256i offsets =
        _mm256_load_si256(reinterpret_cast<const __m256i*>(&access.offsets[lane]));
    const __m256i distances = _mm256_sub_epi32(offsets, _mm256_set1_epi32(static_cast<int>(first)));
    const bool is_near = _mm256_testz_si256(distances, _mm256_set1_epi32(~28)) != 0;
    const __m256i words =
        is_near ? _mm256_permutevar8x32_epi32(
                      _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes + first)),
                      _mm256_srli_epi32(distances, 2))
                : _mm256_i32gather_epi32(reinterpret_cast<const int*>(bytes), offsets, 1);
    _mm256_store_si256(reinterpret_cast<__m256i*>(values + lane), words);
  }
}

[[gnu::target("avx512f")]] void gather_words_avx512(const Access& access, const std::byte* bytes,
                                                    uint32_t* values) {
  if (access.region.size > INT32_MAX) return gather_words(access, bytes, values);
  for (int lane = 0; lane < kWarpSize; lane += 16) {
    const auto active = static_cast<__mmask16>(access.lanes >> lane);
    const uint32_t first = access.offsets[lane];
    const __m512i offsets = _mm512_load_si512(&access.offsets[lane]);
    const __m512i distances = _mm512_sub_epi32(offsets, _mm512_set1_epi32(static_cast<int>(first)));
    __m512i words = _mm512_load_si512(values + lane);
    if (_mm512_mask_test_epi32_mask(active, distances, _mm512_set1_epi32(~60)) == 0) {
      const auto inside = static_cast<__mmask16>((1U << words_from(access, bytes, first, 16)) - 1);
      words = _mm512_mask_permutexvar_epi32(words, active,
                                            _mm512_maskz_srli_epi32(active, distances, 2),
                                            _mm512_maskz_loadu_epi32(inside, bytes + first));
    } else {
      words = _mm512_mask_i32gather_epi32(words, active, offsets, bytes, 1);
    }
    _mm512_store_si512(values + lane, words);
  }
}

#endif

}  // namespace

WordGather best_word_gather() {
#if defined(__x86_64__)
  if (vector_level() == VectorLevel::avx512) return gather_words_avx512;
  if (vector_level() == VectorLevel::avx2) return gather_words_avx2;
#endif
  return gather_words;
}

}  // namespace warpgrade::vgpu
