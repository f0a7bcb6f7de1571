#include "vgpu/device/isa/offsets.h"

#include "vgpu/device/core/vector_code.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace warpgrade::vgpu {
namespace {

[[gnu::always_inline]] inline Mask find_offsets(const uint64_t* __restrict addresses, Mask lanes,
                                                uint32_t first_offset, uint32_t last_offset,
                                                uint32_t size, uint32_t* __restrict offsets) {
  const uint64_t first_address = addresses[first_lane(lanes)];
  Mask inside = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    // In 32-bit halves, which every vector instruction set can compare.
    const uint64_t offset = addresses[lane] - first_address + first_offset;
    const auto low = static_cast<uint32_t>(offset);
    const uint32_t stray = static_cast<uint32_t>(offset >> 32) |
                           ((low ^ first_offset) & (size - 1)) | (~lanes & kLaneBits[lane]);
    const uint32_t fits = (stray == 0) & (low <= last_offset) ? kAllLanes : 0;
    offsets[lane] = (low & fits) | (first_offset & ~fits);
    inside |= kLaneBits[lane] & fits;
  }
  return inside;
}

#if defined(__x86_64__)

/// Nearly always every lane is busy and fits, which takes far less work to confirm than finding out
/// which lanes do.
[[gnu::target("avx2")]] Mask find_offsets_avx2(const uint64_t* addresses, Mask lanes,
                                               uint32_t first_offset, uint32_t last_offset,
                                               uint32_t size, uint32_t* offsets) {
  constexpr auto kGeneral = &Versions<&find_offsets>::avx2;
  if (lanes != kAllLanes)
    return kGeneral(addresses, lanes, first_offset, last_offset, size, offsets);
  constexpr int kLowHalves = 0b10'00'10'00;
  constexpr int kLaneOrder = 0b11'01'10'00;
  const auto* pairs = reinterpret_cast<const __m256i*>(addresses);
  const __m256i first = _mm256_set1_epi64x(static_cast<int64_t>(addresses[0]));
  const __m256i origin = _mm256_set1_epi32(static_cast<int>(addresses[0] - first_offset));
  __m256i differing = _mm256_setzero_si256();
  __m256i highest = _mm256_setzero_si256();
#pragma GCC unroll 4
  for (int lane = 0; lane < kWarpSize; lane += 8) {
    const __m256i a = _mm256_loadu_si256(pairs + lane / 4);
    const __m256i b = _mm256_loadu_si256(pairs + lane / 4 + 1);
    differing |= (a ^ first) | (b ^ first);
    const __m256i lows = _mm256_castps_si256(
        _mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), kLowHalves));
    const __m256i own = _mm256_sub_epi32(_mm256_permute4x64_epi64(lows, kLaneOrder), origin);
    highest = _mm256_max_epu32(highest, own);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(offsets + lane), own);
  }
  // Addresses that differ only in their low 31 bits cannot wrap around into a region of 2 GiB.
  const __m256i must_match = _mm256_set1_epi64x(~int64_t{INT32_MAX} | (size - 1));
  const __m256i last = _mm256_set1_epi32(static_cast<int>(last_offset));
  const __m256i stray = (differing & must_match) | (_mm256_max_epu32(highest, last) ^ last);
  if (_mm256_testz_si256(stray, stray) != 0 && last_offset <= INT32_MAX) return kAllLanes;
  return kGeneral(addresses, lanes, first_offset, last_offset, size, offsets);
}

#endif

}  // namespace

OffsetFinder best_offset_finder() {
#if defined(__x86_64__)
  if (vector_level() == VectorLevel::avx2) return find_offsets_avx2;
#endif
  return best_version<&find_offsets>();
}

}  // namespace warpgrade::vgpu
