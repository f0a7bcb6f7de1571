#pragma once

#include "vgpu/device/core/code.h"
#include "vgpu/device/ptx/syntax.h"

namespace warpgrade::vgpu {

/// Whether a site is Thrust's or CUB's own, in one of their kernels. Those read scratch values that
/// they then discard, and order their blocks in ways of their own. None of that is the student's
/// doing. A functor's sites have the student's lines, and are not.
inline bool is_library_code(const Site& site) {
  return site.place.line == 0 && site.source != nullptr &&
         (site.source->name.starts_with("_ZN3cub") || site.source->name.starts_with("_ZN6thrust"));
}

}  // namespace warpgrade::vgpu
