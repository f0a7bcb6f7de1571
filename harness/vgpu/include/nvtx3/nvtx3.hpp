// NVTX's C++ interface. There is no profiler here, so every range and attribute does nothing.
#pragma once

#include "nvToolsExt.h"

namespace nvtx3 {

struct __wg_idle {
  template <class... Arguments>
  constexpr explicit __wg_idle(const Arguments&...) {}
};

struct domain {
  struct global {};
};

using rgb = __wg_idle;
using argb = __wg_idle;
using color = __wg_idle;
using category = __wg_idle;
using message = __wg_idle;
using payload = __wg_idle;
using event_attributes = __wg_idle;
using scoped_range = __wg_idle;
using thread_range = __wg_idle;
using unique_range = __wg_idle;
using range_handle = __wg_idle;
template <class Domain = domain::global>
using scoped_range_in = __wg_idle;
template <class Domain = domain::global>
using unique_range_in = __wg_idle;

template <class... Arguments>
void mark(const Arguments&...) {}
template <class Domain, class... Arguments>
void mark_in(const Arguments&...) {}
template <class... Arguments>
range_handle start_range(const Arguments&...) {
  return range_handle();
}
inline void end_range(range_handle) {}

}  // namespace nvtx3

#define NVTX3_FUNC_RANGE()
#define NVTX3_FUNC_RANGE_IN(domain)
