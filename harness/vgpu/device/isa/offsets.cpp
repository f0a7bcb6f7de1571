#include "vgpu/device/isa/offsets.h"

#include "vgpu/device/core/vector_code.h"

namespace warpgrade::vgpu {
namespace {

[[gnu::always_inline]] inline void find_offsets(const uint64_t* __restrict addresses, Mask lanes,
                                                uint32_t first_offset, Access& access) {
  const uint64_t origin = addresses[first_lane(lanes)] - first_offset;
  const uint32_t size = access.size;
  const uint32_t last_offset = access.region.size - size;
  uint32_t* __restrict offsets = access.offsets.data();
  Mask inside = 0;
  uint32_t lowest = first_offset;
  uint32_t highest = first_offset;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    // In 32-bit halves, which every vector instruction set can compare.
    const uint64_t offset = addresses[lane] - origin;
    const auto low = static_cast<uint32_t>(offset);
    const uint32_t stray = static_cast<uint32_t>(offset >> 32) |
                           ((low ^ first_offset) & (size - 1)) | (~lanes & kLaneBits[lane]);
    const uint32_t fits = (stray == 0) & (low <= last_offset) ? kAllLanes : 0;
    const uint32_t own = (low & fits) | (first_offset & ~fits);
    offsets[lane] = own;
    lowest = own < lowest ? own : lowest;
    highest = own > highest ? own : highest;
    inside |= kLaneBits[lane] & fits;
  }
  access.lanes = inside;
  access.lowest = lowest;
  access.end = highest + size;
}

}  // namespace

OffsetFinder best_offset_finder() { return best_version<&find_offsets>(); }

}  // namespace warpgrade::vgpu
