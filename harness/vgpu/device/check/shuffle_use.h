#pragma once

#include "vgpu/device/check/data_flow.h"

namespace warpgrade::vgpu {

/// What first becomes of a shuffle's result. GPUs give zero for a lane that takes no part, and many
/// reductions count on that, so it matters whether a zero can change the outcome.
enum class ShuffleUse : uint8_t {
  tolerant,  ///< a sum, or something of which we cannot be sure
  maximum,
  minimum,
  wide_minimum,      ///< of 64-bit integers, whose lower half the shuffle before has sent
  unsigned_minimum,  ///< or a logical and
  direct,            ///< the value itself matters
};

ShuffleUse use_of_shuffle(const DataFlow& flow, DataFlow::Index shuffle);

/// `own` is what the lane itself brought, which a reduction combines with what it gets, and
/// `previous` what it brought to the shuffle before.
bool zero_changes_result(ShuffleUse use, uint32_t own, uint32_t previous);

}  // namespace warpgrade::vgpu
